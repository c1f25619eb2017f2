import socket
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace
from unittest.mock import MagicMock
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from affray import limits
from affray.errors import Illegal
from affray.referee import hand, steps
from affray.web.tab import Tab
from browsing import RunningTable, banner_says, choose, press
from support import affray, knows, source, ubber


def status_and_body(table, path, method="GET", **headers):
    with closing(HTTPConnection("127.0.0.1", table.port, timeout=30)) as connection:
        connection.request(
            method, path, headers={name.replace("_", "-"): value for name, value in headers.items()}
        )
        response = connection.getresponse()
        return response.status, response.read().decode()


def listens_beyond_its_own_address(table):
    """127.0.0.2 is this machine too, but reaches only a socket that is open to every address."""
    with socket.socket() as probe:
        probe.settimeout(5)
        return probe.connect_ex(("127.0.0.2", table.port)) == 0


def test_without_a_secret_a_request_gets_nothing(campaign):
    campaign.start("guard-room")
    table = RunningTable()
    try:
        path = urlsplit(table.link).path
        assert "Sergeant" in status_and_body(table, f"{path}/fight/1")[1]
        for wrong in (
            "/",
            "/gm",
            "/gm//fight/1",
            f"{path[:-1]}/fight/1",
            path.replace("/gm/", "/seat/"),
            "/docs",
            "/gm/%C3%A9",
        ):
            status, body = status_and_body(table, wrong)
            assert (status, "Sergeant" in body) == (403, False)
        assert status_and_body(table, path, Host="elsewhere.example")[0] == 403
        assert (
            status_and_body(table, "/_nicegui_ws/socket.io/?EIO=4", Origin="http://elsewhere.example")[0]
            == 403
        )
        assert (
            status_and_body(
                table, "/_nicegui/client/x/upload/1", "POST", Content_Length=str(2 * limits.LIST_BYTES)
            )[0]
            == 413
        )
        assert status_and_body(table, "/static/nothing")[0] == 404
        assert affray("serve", "--no-browser").strip() == table.link
    finally:
        table.close()


def test_it_is_on_loopback_until_players_are_invited_and_the_port_stays(table):
    gm = table.gm()
    assert not listens_beyond_its_own_address(table)
    press(gm, "Invite players")
    expect(gm.get_by_role("img", name="QR code of the link for Shared screen")).to_be_visible()
    assert listens_beyond_its_own_address(table)
    press(gm, "Stop sharing")
    expect(gm.get_by_text("this computer only again")).to_be_visible()
    assert not listens_beyond_its_own_address(table)


@pytest.mark.parametrize("seat", ["Ash", "Shared screen"])
def test_nothing_that_players_may_not_see_reaches_their_browser(table, campaign, seat):
    def record(page):
        page.on("response", lambda response: responses.append(response))
        page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(str(frame)))
        )

    ogre = {"hp": 739157, "armor": 424268, "grapple": 575781, "willpower": 868632, "perception": 646419}
    enemies = [ogre, {"name": "Wyvern", "secret": True}]
    fight = campaign.start(source(ubber([knows(damage=1), {}], enemies)))
    fight.do(hand.add(sheet={"name": "Lurker", "sneak": 99}, hidden=True))
    responses, received = [], []
    gm = table.gm("fight/1")
    [phone] = table.phones(gm, seat, before=record)
    expect(gm.locator(".headline")).to_contain_text("victory")
    affray("gm", "narrate", "--private", "The vault is trapped")
    affray("gm", "dice", "all", "--rolled")
    for actor, option in [
        ("Ash", "Move Ogre"),
        ("Bryn", "search"),
        ("Ogre", "wait"),
        ("Ash", "wait"),
        ("Bryn", "wait"),
        ("Ogre", "wait"),
        ("Lurker", "wait"),
        ("Ash", "hide"),
    ]:
        banner_says(gm, f"{actor} to act")
        expect(gm.get_by_role("log")).to_contain_text("vault")
        choose(gm, option)
    banner_says(gm, "Bryn to act")
    press(gm, "Undo")
    expect(phone.locator(".line.undone").first).to_contain_text("Ash tries to hide")
    everything = "".join(
        received + [response.text() for response in responses if "/_nicegui/" not in response.url]
    )
    assert "Ash uses Move on Ogre" in everything
    secrets = [
        "Wyvern",
        "Lurker",
        "vault",
        "victory",
        table.link.rpartition("/")[2],
        "73915",
        *map(str, ogre.values()),
    ]
    assert [secret for secret in secrets if secret in everything] == []


def test_the_server_refuses_what_a_seat_was_not_offered(table, campaign):
    campaign.start(source(ubber([{}, {}])))
    gm = table.gm("fight/1")
    [bryn] = table.phones(gm, "Bryn")
    for turn in range(3):
        bryn.evaluate(
            "turn => getElement(document.querySelector('.turn')).$emit('press', ['wait', turn])", turn
        )
    expect(bryn.get_by_text("not done").first).to_be_visible()
    assert campaign.fight().game.actor.name == "Ash"
    link = bryn.url.replace("/seat/", "/gm/")
    assert status_and_body(table, urlsplit(link).path)[0] == 403


def test_a_replaced_link_stops_working_on_a_page_that_is_open(table, campaign):
    fight = campaign.start(source(ubber()))
    gm, other_gm = table.gm("fight/1"), table.gm("fight/1")
    [ash] = table.phones(gm, "Ash")
    press(gm, "Invite players")
    gm.locator(".invitation").first.get_by_role("button").click()
    expect(ash.get_by_text("This link does not open the table")).to_be_visible()
    press(gm, "Replace the GM's link")
    expect(other_gm.get_by_text("This link does not open the table")).to_be_visible()
    expect(gm.get_by_role("link", name="Resume")).to_be_visible()
    assert not gm.url.startswith(table.link)
    fight.do(steps.end())
    expect(gm.get_by_role("link", name="Resume")).to_have_count(0)


def test_commands_past_the_rate_limit_are_refused_and_those_up_to_it_are_not(monkeypatch):
    now = SimpleNamespace(monotonic=lambda: 5.0)
    monkeypatch.setattr("affray.web.tab.time", now)
    monkeypatch.setattr("affray.web.tab.ui", MagicMock())
    tab = Tab(MagicMock(), "secret")
    for _ in range(limits.COMMANDS_A_SECOND):
        tab._admit()
    with pytest.raises(Illegal, match=f"limit of {limits.COMMANDS_A_SECOND} commands a second"):
        tab._admit()
    now.monotonic = lambda: 6.0
    tab._admit()
