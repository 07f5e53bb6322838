"""Which files of a model are used, and how a run records them."""

import hashlib
import re

import huggingface_hub
import pytest

from reviews.pipeline.models import hub
from reviews.pipeline.models.hub import EMBEDDING_MODEL, ENTAILMENT_MODEL, ModelUnavailable


@pytest.fixture
def asked(monkeypatch, tmp_path):
    """The revision of each request to a hub that has every file, with nothing downloaded yet."""
    revisions = []

    def answering(answer):
        return lambda model, name, revision: revisions.append(revision) or answer

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", answering(None))
    monkeypatch.setattr(huggingface_hub, "hf_hub_url", answering("address"))
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", answering(tmp_path))
    return revisions


@pytest.mark.parametrize("model", [EMBEDDING_MODEL, ENTAILMENT_MODEL])
def test_a_default_model_is_only_ever_asked_for_at_one_commit(asked, model, tmp_path, caplog):
    assert hub.model_file(model, ["config.json"]) == tmp_path
    assert asked == [hub.REVISIONS[model]] * 3
    assert re.fullmatch(r"[0-9a-f]{40}", asked[0])
    assert f"Downloading config.json of the model {model}" in caplog.text


def test_a_hub_that_does_not_answer_gives_a_plain_cause(asked, monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", refuse)
    with pytest.raises(ModelUnavailable, match="could not be downloaded"):
        hub.model_file(EMBEDDING_MODEL, ["config.json"])


def test_a_folder_is_used_without_the_hub_and_known_by_its_content(asked, tmp_path):
    (tmp_path / "weights").write_bytes(b"learned")
    found = hub.model_file(str(tmp_path), ["better", "weights"])
    assert hub.hash_of(found) == hashlib.sha256(b"learned").hexdigest()[: hub.HASH_LENGTH]
    assert asked == []
