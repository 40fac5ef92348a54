"""The claims of Heilman & Madnani 2015. The rules are our reading of their words."""

from functools import partial

from . import heilman_madnani_rules as rules
from .claims import NO_BACKEND, ClaimDefinition
from .published import HEILMAN_MADNANI

_claim = partial(ClaimDefinition, paper=HEILMAN_MADNANI, backend=HEILMAN_MADNANI.backend)

_PRIVATE = "34 of the 44 prompts are private"

HEILMAN_MADNANI_CLAIMS = [
    _claim(
        id="H1",
        source="Table 1",
        topic="ASAP's answer lengths",
        published="10 prompts, scores 0–2 or 0–3, 27–66 words",
        rule="both ends of the range of mean lengths within 3, counting punctuation as words",
        measure=rules.asap_statistics,
        backend=NO_BACKEND,
        likely_cause="spaCy splits the answers into tokens here. The paper names no tokenizer.",
    ),
    _claim(
        id="H2",
        source="Table 2",
        topic="Mean kappa at 100 to 1,600 answers",
        published=".600, .649, .688, .730, .747",
        rule=f"none: {_PRIVATE}",
        measure=rules.mean_kappas,
    ),
    _claim(
        id="H3",
        source="Table 2",
        topic="The range over prompts",
        published=".343–.782 at 100 answers, up to .590–.863 at 1,600",
        rule="every ASAP prompt lies within the range at every size, give or take .02",
        measure=rules.prompts_within_range,
        likely_cause="The paper gives neither SVR's kernel, its grid for C, nor whether "
        "predictions were rescaled. The table of SVR's variants shows what those choices do.",
    ),
    _claim(
        id="H4",
        source="Section 5",
        topic="Doubling the sample",
        published="adds .02 to .05",
        rule="every doubling on ASAP does, give or take .005",
        measure=rules.gain_per_doubling,
        likely_cause=f"The published gains are averages, and {_PRIVATE}. ASAP's curve alone need "
        "not have their slope: compare its level in Table 2.",
    ),
    _claim(
        id="H5",
        source="Table 3",
        topic="What correlates with kappa",
        published="size +.550, smallest class +.392, length -.365, levels +.033",
        rule="on ASAP, the same order of strength and the first three signs; levels within ± .2",
        measure=rules.correlates_of_kappa,
        likely_cause="The published correlations span five corpora. Length and the number of "
        "levels belong to a prompt, so on ASAP each rests on only ten prompts, and can change "
        "with the learner: compare the other backends.",
    ),
    _claim(
        id="H6",
        source="Table 4",
        topic="Predicting kappa for a new corpus",
        published="MAE .064 on ASAP, .031 to .139 on the others",
        rule="none: the regression was fitted on private corpora",
        measure=rules.prediction_errors,
    ),
    _claim(
        id="H7",
        source="Section 5",
        topic="The gain from doubling",
        published="fairly consistent across prompts",
        rule="over ASAP's prompts, the mean gain per doubling has an SD under half its mean",
        measure=rules.consistency_of_gain,
        likely_cause="A prompt that starts low has more to gain, and the paper puts no number on "
        "consistency.",
    ),
]
