"""What the models add. These skip where the models cannot be downloaded."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from reviews.pipeline.engines.local.meaning import Meaning

from tests.reviews.pipeline.engines.local.plans import (
    bundled,
    checklist_of,
    finding_of,
    requirement,
    source_of,
)
from tests.reviews.pipeline.values.drafting import Memo

# By requirement: a heading that the checklist does not list, defective answers, and sound ones.
ANSWERS = {
    (3, "History of the land's use"): (
        [
            "The northern block carried mature beech until 2017, and has grown barley since.",
            "We do not know what the land was used for before 2021.",
        ],
        ["The fields have been arable since the 1970s, and no woodland has been cleared."],
    ),
    (6, "Who gets the credits"): (
        [
            "The landlord says the credits are hers, while the tenant insists that they are his.",
            "The Project Area is wholly owned by Jane Marsh.",
        ],
        ["All credits go to Hollow Oak Farming Ltd. No third party has a claim on them."],
    ),
    (11, "Demonstration of additionality"): (
        [
            "These methods are standard on nearly every farm in the district.",
            "Additionality means that a project goes beyond what would otherwise happen.",
        ],
        ["None of the practices is required by law, and few farms nearby use them."],
    ),
    (14, "Keeping within the law"): (
        [
            "The borehole has no abstraction licence.",
            "The project complies with national law. A pollution charge is before the court.",
        ],
        ["No breach of any regulation has occurred, and no enforcement action is pending."],
    ),
    (15, "Other schemes and registries"): (
        ["The project is not listed with one registry. It does, however, earn credits elsewhere."],
        ["Neither the land nor its carbon has ever been entered in another crediting scheme."],
    ),
    (21, "Consulting the community"): (
        [
            "Nobody outside the family has been approached.",
            "We plan to hold a village meeting.",
            "The farm sells eggs and honey from a small shop.",
        ],
        ["Neighbours and the parish council met us on 3 May 2021. Nobody objected."],
    ),
    (22, "Effects on the environment"): (
        ["Significant negative environmental impacts were identified."],
        ["No impact assessment was needed, because nothing is built."],
    ),
}


def cases(side):
    return [(*asked, text) for asked, answers in ANSWERS.items() for text in answers[side]]


def status_of(engine, number, heading, answer):
    plan = source_of(f"# Summary\nThis is a family farm.\n# {heading}\n{answer}")
    return finding_of(engine, requirement(number, rules=[], accepted_evidence=""), plan).status


@pytest.mark.parametrize("number, heading, answer", cases(0))
def test_a_defective_answer_does_not_pass(by_meaning, number, heading, answer):
    assert status_of(by_meaning, number, heading, answer) != "pass"


@pytest.mark.parametrize("number, heading, answer", cases(1))
def test_a_sound_answer_passes_though_it_is_negative(by_meaning, number, heading, answer):
    assert status_of(by_meaning, number, heading, answer) == "pass"


LAWFUL = (
    "The project complies with national and local law. The manager reviews the rules each winter "
    "with an adviser. Copies of the licences are kept in the office"
)


@pytest.mark.parametrize(
    "ending, passes",
    [
        (". We took rather more from the river last July than we are allowed.", False),
        (", although the new barn went up with no planning consent.", False),
        (". The barn has planning consent, and we have no record of any breach.", True),
        (". No penalty has been imposed at any time.", True),
    ],
)
def test_a_mild_admission_is_heard_among_sound_words(by_meaning, ending, passes):
    assert (status_of(by_meaning, 14, "Legal requirements", LAWFUL + ending) == "pass") is passes


def test_a_promise_in_unlisted_words_is_no_answer(by_meaning):
    answer = "We have asked a laboratory to come up with some ideas for the sampling."

    assert status_of(by_meaning, 17, "Monitoring plan", answer) == "needs_review"


def test_a_refusal_by_others_is_neither_evasion_nor_trouble(by_meaning):
    answer = (
        "The project needs carbon finance. Our bank declined to lend for the seed, "
        "and a second loan application was refused."
    )

    assert status_of(by_meaning, 11, "Additionality", answer) == "pass"


def test_a_heading_listed_for_another_requirement_yields(by_meaning):
    plan = source_of(
        "# Environmental impact assessment\n? Describe any negative impacts that were assessed.\n"
        "# Possible harm and its remedies\nNo negative impacts were found."
    )

    result = by_meaning.map(plan, checklist_of(requirement(20), requirement(22)))

    assert [mapping.sections[0] for mapping in result.mappings] == [1, 0]


def test_an_admission_in_another_section_counts(by_meaning):
    plan = source_of(
        "# Summary\nA block of native woodland was cleared for cropping in 2019.\n"
        "# Prior land use\nThe land use has not changed in ten years."
    )

    finding = finding_of(by_meaning, requirement(3, rules=[], accepted_evidence=""), plan)

    assert finding.status == "needs_review"
    assert finding.citations[0].section == "Summary"


def test_the_inference_model_tells_a_claim_from_its_denial(models):
    statement = "The neighbours were consulted."

    assert models.entailment.infer("We asked the neighbours their views.", statement).implies > 0.8
    assert models.entailment.infer("We did not consult the neighbours.", statement).denies > 0.8


def test_embeddings_are_kept_in_the_memo(models, monkeypatch):
    memo, texts = Memo(), [f"Field {number} is in wheat." for number in range(20)]
    first, second = Meaning(models, memo), Meaning(models, memo)
    first.learn(texts)

    monkeypatch.setattr(models.embedder, "embed", pytest.fail)
    second.learn(texts)

    assert second.closeness(*texts[:2]) == first.closeness(*texts[:2]) > 0.5


def test_threads_that_share_an_engine_get_the_same_result(by_meaning):
    plan = source_of("\n".join(f"# {heading}\n{text}" for _, heading, text in cases(1)))

    with ThreadPoolExecutor(3) as threads:
        results = list(threads.map(lambda _: by_meaning.map(plan, bundled()), range(3)))

    assert results[0].mappings
    assert results[0] == results[1] == results[2]
