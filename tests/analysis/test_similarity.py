import random

from memlint.analysis import similarity
from memlint.analysis.similarity import near_duplicates, phrase_hashes


def prose(seed, length=120):
    chance = random.Random(seed)
    return [f"w{chance.randrange(5000)}" for _ in range(length)]


def edited(words, every):
    return ["changed" if at % every == every // 2 else word for at, word in enumerate(words)]


def matches(texts):
    return near_duplicates(map(phrase_hashes, texts))


def pairs(*texts):
    return [(match.earlier, match.later) for match in matches(map(" ".join, texts))]


def test_a_light_edit_is_a_near_duplicate_and_a_rewrite_is_not():
    assert pairs(prose(1), prose(2), edited(prose(1), every=20), edited(prose(2), every=4)) == [(0, 2)]


def test_case_spacing_and_punctuation_do_not_count():
    (match,) = matches(["Stop the importer, then replay it.", "stop  the\r\n**importer** then REPLAY it"])
    assert match.similarity == 1


def test_similarity_is_the_share_of_phrases_in_common():
    (match,) = matches(["a b c d e f g h i j k l", "a b c d e f g h i j k z"])
    assert match.similarity == 0.9


def test_the_closest_earlier_text_is_the_match():
    assert pairs(edited(prose(1), every=15), prose(1), [*prose(1), "more"])[-1] == (1, 2)


def test_text_without_spaces_is_compared_by_character():
    text = "".join(chr(0x4E00 + int(word[1:])) for word in prose(1))
    assert pairs([text], [text[:60] + "改" + text[61:]]) == [(0, 1)]


def test_texts_too_short_for_a_phrase_match_nothing():
    assert pairs([], [], ["one", "two"], ["one", "two"]) == []


def test_every_planted_pair_is_found_among_texts_from_one_template():
    originals = [prose("template", 60) + prose(seed) for seed in range(300)]
    assert pairs(*originals, *(edited(words, every=15) for words in originals)) == [
        (number, number + 300) for number in range(300)
    ]


def test_many_copies_take_a_few_comparisons_each(monkeypatch):
    compared = []
    measure = similarity.similarity
    monkeypatch.setattr(similarity, "similarity", lambda *both: compared.append(1) or measure(*both))
    assert len(pairs(*[prose(1)] * 500)) == 499
    assert len(compared) <= 4 * 500
