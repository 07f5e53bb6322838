import pytest

from reviews.pipeline.engines.local.signs import TROUBLE, overallocates
from reviews.pipeline.engines.local.wording import Form, asserted, read_claim, starting_with

FORMS = {
    Form.PLACEHOLDER: ["t.b.d.", "[Insert date]", "XX years", "—", "Jo, can you check this?"],
    Form.PROMISE: [
        "The schedule will be supplied once a contractor has been chosen.",
        "This part will be written by our agent.",
        "Details to follow.",
        "The tests have yet to be applied.",
        "The minutes will be sent once they are typed.",
        "The split is still being negotiated.",
    ],
    Form.EVASION: ["We prefer not to say.", "It is unclear who holds them."],
    Form.UNTICKED: ["☐ Yes ☐ No", "[ ] Leased [ ] Owned"],
    Form.NOT_APPLICABLE: ["N/A", "Not applicable (n/a)."],
    Form.BARE_NO: ["None.", "☐ Yes ☒ No", "Yes ☐ No ☒"],
    Form.POINTER: ["See the annex."],
    Form.OPINION: ["We believe in healthy soil."],
    Form.GENERALITY: ["Projects must show that they are additional."],
    Form.STATEMENT: [
        "Cores will be taken every autumn.",
        "No enforcement action is pending.",
        "Not applicable, as no land was cleared.",
    ],
}


@pytest.mark.parametrize("text, form", [(t, form) for form, texts in FORMS.items() for t in texts])
def test_a_sentence_is_known_by_what_it_does(text, form):
    assert read_claim(text).form is form


def test_a_tick_answers_the_question_above_it():
    question = "Is the land listed with another registry?"

    assert read_claim("☒ Yes ☐ No", prompt=question).text.startswith("Yes, the land listed")
    assert read_claim("☐ Yes ☒ No", prompt=question).text.startswith("It is not so that")


@pytest.mark.parametrize(
    "text, clause",
    [
        ("The permits are in order, but the farm was fined in May.", "the farm was fined in May"),
        ("The farm has never been fined or prosecuted.", ""),
        ("If the farm is fined, the registry is told.", ""),
        ("Unresolved complaints go to a mediator.", ""),
    ],
)
def test_trouble_counts_unless_it_is_denied_or_supposed(text, clause):
    assert asserted(TROUBLE, text) == clause


def test_an_admins_words_are_text_and_not_patterns():
    words = starting_with(["evict", "land use", "ha", "c++ ("])

    assert all(map(words.search, ["Evictions", "land-use", "12 ha"]))
    assert not words.search("hardwood")
    assert not starting_with([]).search("anything")


def test_an_adverb_does_not_hide_an_admins_phrase():
    listed = starting_with(["is listed"])

    assert listed.search("It is currently listed abroad.")
    assert not listed.search("It is only listed here.")


def test_shares_may_not_exceed_the_whole():
    assert overallocates("Credits are split 70% to the grower and 45% to the agent.")
    assert not overallocates("100% of them are shared: 70% to the grower and 30% to the agent.")
