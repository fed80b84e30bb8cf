import pytest
from pydantic import ValidationError

from judgebot.mail.settings import ImapSettings, MailSettings, OAuthSettings, RelaySettings

REMOTE = {"host": "mail.example.org", "user": "judge", "password": "hunter2"}
TOKEN = {"client_id": "a", "refresh_token_file": "b"}


@pytest.mark.parametrize(
    ("settings", "encryption"),
    [
        (RelaySettings(**REMOTE), "starttls"),
        (RelaySettings(**REMOTE, port=465), "tls"),
        (RelaySettings(**REMOTE, port=2465, security=" TLS"), "tls"),
        (RelaySettings(host="mail.example.org", port=25), "starttls"),
        (RelaySettings(host="::1", port=25), "none"),
        (ImapSettings(**REMOTE), "tls"),
        (ImapSettings(**REMOTE, port=143), "starttls"),
        (ImapSettings(**REMOTE | {"host": "localhost"}, port=143), "none"),
    ],
)
def test_only_loopback_goes_without_tls_unasked(settings, encryption):
    assert settings.encryption == encryption
    assert "hunter2" not in repr(settings)


@pytest.mark.parametrize(
    ("model", "values", "complaint"),
    [
        (RelaySettings, REMOTE | {"security": "none"}, "in clear"),
        (ImapSettings, REMOTE | {"security": "none"}, "in clear"),
        (ImapSettings, REMOTE | {"password_file": "x"}, "exactly one"),
        (RelaySettings, REMOTE | {"user": None}, "needs user"),
        (OAuthSettings, TOKEN | {"token_url": "http://example.org/"}, "in clear"),
        (OAuthSettings, TOKEN | {"token_url": "example.org"}, "https://"),
        (MailSettings, {"address": "Judge <judge@example.org>"}, "bare mail address"),
        (MailSettings, {"require_dmarc": True}, "authserv_id"),
    ],
)
def test_an_unsafe_or_incomplete_section_is_refused(model, values, complaint):
    with pytest.raises(ValidationError, match=complaint) as refusal:
        model(**values)
    assert "hunter2" not in str(refusal.value)


def test_the_judges_own_address_may_have_a_tag():
    own = MailSettings(address="bob+judge@example.org").own_address
    assert own("Bob+Judge+K7@example.org") == "bob+judge+k7@example.org"
    assert own("bob+judge@example.org") == "bob+judge@example.org"
    assert own("bob@example.org") is own("bob+judges@example.org") is None


def test_a_relative_file_is_a_systemd_credential_or_lies_beside_the_config(tmp_path, monkeypatch):
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    (tmp_path / "password").touch()
    values = {"host": "localhost", "user": "judge", "password_file": "password", "ca_file": "ca.pem"}
    settings = RelaySettings.model_validate(values, context={"directory": tmp_path / "etc"})
    assert (settings.password_file, settings.ca_file) == (tmp_path / "password", tmp_path / "etc/ca.pem")
