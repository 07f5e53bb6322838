import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import ApiToken, Invitation, TeamSettings, User
from accounts.services.invitations import invite, revoke_invitation
from accounts.tokens import create_token, user_for_token
from audit.models import AuditEvent
from tests import factories

JOINING = {"username": "ada", "password1": "a long new phrase", "password2": "a long new phrase"}


@pytest.fixture
def client(client, admin):
    client.force_login(admin)
    return client


def edit(client, user, **changes):
    data = {"email": user.email, "role": user.role, "is_active": "on"} | changes
    answer = client.post(f"/admin/accounts/user/{user.pk}/change/", data, follow=True)
    user.refresh_from_db()
    return answer


def test_an_invitation_makes_one_account_with_the_invited_role(client, mailoutbox, settings):
    page = client.post(
        "/admin/accounts/invitation/add/", {"email": "Ada@example.org", "role": "approver"}
    )
    assert page.context["link"] in mailoutbox[0].body
    path = page.context["link"].removeprefix(settings.ASSAY_URL)
    assert path.split("/")[-2] not in str(Invitation.objects.values().get())

    guest = Client()
    assert "too short" in guest.post(path, JOINING | {"password1": "x", "password2": "x"}).text
    guest.post(path, JOINING | {"role": "admin", "email": "other@example.org"})
    ada = User.objects.get(username="ada")
    assert (ada.email, ada.role, ada.is_staff) == ("ada@example.org", "approver", False)
    assert guest.post(path, JOINING | {"username": "again"}).status_code == 404


@pytest.mark.parametrize("ending", ["expired", "revoked", "replaced", "inviter demoted"])
def test_an_invitation_that_has_ended_makes_no_account(client, admin, ending, settings):
    inviter = factories.user("second", "admin")
    invitation, link = invite(email="ada@example.org", role="admin", actor=inviter)
    {
        "expired": lambda: Invitation.objects.update(expires_at=timezone.now()),
        "revoked": lambda: revoke_invitation(invitation=invitation, actor=admin),
        "replaced": lambda: invite(email="ada@example.org", role="reviewer", actor=admin),
        "inviter demoted": lambda: edit(client, inviter, role="reviewer"),
    }[ending]()
    assert Client().post(link.removeprefix(settings.ASSAY_URL), JOINING).status_code == 404


def test_an_address_with_an_account_is_not_invited(client, reviewer):
    data = {"email": "REVIEWER@example.org", "role": "admin"}
    assert "already has an account" in client.post("/admin/accounts/invitation/add/", data).text


def test_the_role_alone_opens_the_admin_and_its_change_is_audited(client, reviewer):
    edit(client, reviewer, role="admin")
    assert reviewer.is_staff
    event = AuditEvent.objects.get()
    assert (event.before, event.after) == ({"role": "reviewer"}, {"role": "admin"})
    edit(client, reviewer, role="manager", is_staff="on", is_superuser="on")
    assert not (reviewer.is_staff or reviewer.is_superuser)


def test_two_admins_who_edit_one_user_lose_no_edit_unseen(client, reviewer):
    seen = client.get(f"/admin/accounts/user/{reviewer.pk}/change/").context["form"]["seen"].value()
    edit(client, reviewer, is_active="", first_name="Ada")

    edit(client, reviewer, seen=seen, last_name="Example")
    assert (str(reviewer), reviewer.is_active) == ("Ada Example", False)

    told = edit(client, reviewer, seen=seen, first_name="Adele")
    assert "just changed this to “Ada”" in told.text and reviewer.first_name == "Ada"
    edit(client, reviewer, seen=told.context["form"]["seen"].value(), first_name="Adele")
    assert (str(reviewer), reviewer.is_active) == ("Adele Example", False)


@pytest.mark.parametrize("change", [{"role": "reviewer"}, {"is_active": ""}])
def test_the_only_admin_cannot_be_removed(client, admin, change):
    assert "only admin" in edit(client, admin, **change).text
    assert admin.is_active and admin.role == "admin"


def test_users_and_audit_events_cannot_be_deleted_nor_events_changed(client, reviewer):
    edit(client, reviewer, role="manager")
    event = f"/admin/audit/auditevent/{AuditEvent.objects.get().pk}"
    assert "role to manager" in client.get(f"{event}/change/").text
    for path in (
        f"{event}/change/",
        f"{event}/delete/",
        f"/admin/accounts/user/{reviewer.pk}/delete/",
    ):
        assert client.post(path, {"post": "yes", "summary": "x"}).status_code in (403, 404)


def test_an_old_settings_page_does_not_undo_another_admins_change(client, admin):
    page = "/admin/accounts/teamsettings/"
    seen = client.get(page).context["form"]["seen"].value()
    client.post(page, {"allow_solo_approval": "on"})
    client.post(page, {"seen": seen})
    assert TeamSettings.current().allow_solo_approval


def test_a_change_of_settings_is_audited(client, admin):
    client.post("/admin/accounts/teamsettings/", {"allow_solo_approval": "on"})
    assert TeamSettings.current().allow_solo_approval
    client.post("/admin/accounts/teamsettings/", {})
    assert [(event.actor, event.after) for event in AuditEvent.objects.all()] == [
        (admin, {"allow_solo_approval": True}),
        (admin, {"allow_solo_approval": False}),
    ]


def test_a_token_is_shown_once_stored_hashed_and_revoked_only_by_its_owner(client, reviewer):
    owner = Client()
    owner.force_login(reviewer)
    owner.post("/accounts/reauthenticate/", {"password": "correct horse"})
    secret = owner.post("/accounts/tokens/new/", {"name": "Script"}).context["secret"]
    assert user_for_token(secret) == reviewer
    assert user_for_token(secret[:-1]) is None
    assert secret not in str(ApiToken.objects.values().get()) + owner.get("/accounts/tokens/").text

    revoke = f"/accounts/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert client.post(revoke).status_code == 404
    owner.post(revoke)
    assert user_for_token(secret) is None


def test_making_a_token_needs_a_recent_password(client):
    assert "reauthenticate" in client.post("/accounts/tokens/new/", {"name": "Script"}).url
    assert not ApiToken.objects.exists()


def test_the_tokens_of_a_deactivated_user_do_not_come_back_with_them(client, reviewer):
    _, secret = create_token(user=reviewer, name="Script")
    edit(client, reviewer, is_active="")
    edit(client, reviewer)
    assert user_for_token(secret) is None


def test_the_sessions_of_a_closed_account_stay_ended_when_it_is_reopened(client, reviewer):
    theirs = Client()
    theirs.force_login(reviewer)
    edit(client, reviewer, is_active="")
    edit(client, reviewer)
    assert reviewer.is_active
    assert (theirs.get("/").status_code, client.get("/").status_code) == (302, 200)
