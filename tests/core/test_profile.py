import pytest
from pydantic import ValidationError

from capture.errors import BadInput
from core.profile.storage import (
    bundled_profiles,
    explain_edit,
    load_profile,
    overridden,
    save_profile,
)
from core.profile.trust import needs_consent, trust

TEXT = bundled_profiles()["bounce"].read_text()


def loaded(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "mon jeu é.toml"
    path.write_bytes(text.encode(encoding))
    return load_profile(path)


def test_a_saved_profile_opens_as_it_was(tmp_path):
    gate = {"kind": "not", "of": [{"kind": "fell", "reading": "Lives", "for_ms": 50}]}
    profile = load_profile("bounce").changed(name='"Déjà" <b>\\', playing=gate)
    save_profile(profile, tmp_path / "saved.toml")
    assert load_profile(tmp_path / "saved.toml") == profile


@pytest.mark.parametrize("name", bundled_profiles())
def test_each_example_is_ready_to_train(name):
    profile = load_profile(name)
    assert not profile.missing() and profile.game_over
    assert profile.restart.steps or profile.source.opens_each_game


def test_a_profile_saved_by_notepad_is_the_same_profile(tmp_path):
    text = TEXT.replace("\n", "\r\n").replace('"left"', '"Left"')
    assert loaded(tmp_path, text, "utf-8-sig") == load_profile("bounce")


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("format = 1", "format = 2", "newer Pixel Pupil"),
        ("step_ms", "step_sm", "step_sm: there is no such setting"),
        ('"left"', '"lefft"', "'lefft' is not a key"),
        ('"left"', '"F9"', "stop key"),
        ('"left"', '"alt", "f4"', "shortcut of the desktop"),
        ('score = "Score"', 'score = "Points"', "'Points' is used as a reading"),
        ('box = "Court"', 'box = "Field"', "'Field'"),
        ("[480, 408]", "[100, 100]", "reaches beyond"),
        ('picture = "iVBOR', 'picture = "AAAAA', "picture is damaged"),
        ("#ff547a", "pink", "Lives.colour.colour: a colour is written as #rrggbb"),
        ('name = "Bounce"', "", "name: this setting is missing"),
        ("[source]", "[source", "not valid TOML"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(tmp_path, old, new, message):
    with pytest.raises(BadInput, match=f"(?s)mon jeu é.toml.*{message}"):
        loaded(tmp_path, TEXT.replace(old, new))


def test_options_change_one_setting_or_the_whole_source():
    options = ["source.kind=window", "rewards.1.amount=-5", "name=2048"]
    profile = overridden(load_profile("bounce"), options, game="My game")
    assert (profile.source.title, profile.rewards[1].amount) == ("My game", -5)
    assert profile.name == "2048"
    with pytest.raises(BadInput, match="no such setting"):
        overridden(profile, ["views.Nowhere.width=3"])


def test_consent_is_for_exactly_what_was_shown():
    def launching(command):
        return load_profile("bounce").changed(source={"kind": "program", "command": command})

    assert needs_consent(load_profile("bounce")) is None
    assert "'xterm'" in needs_consent(launching("xterm"))
    trust(launching("xterm"))
    assert needs_consent(launching("xterm")) is None
    assert needs_consent(launching("xterm -e top"))
    assert needs_consent(launching("xterm").changed(actions=[{"keys": ["enter"]}]))


def test_a_refused_edit_is_explained_in_a_sentence():
    with pytest.raises(ValidationError) as refusal:
        load_profile("bounce").changed(name="")
    assert explain_edit(refusal.value) == "It cannot be empty."
