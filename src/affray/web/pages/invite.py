"""Links for the players."""

import asyncio

import segno

from affray.play.seats import GM, SPECTATOR
from affray.web.listener import LOOPBACK, local_addresses
from affray.web.live import Live, Node, node
from affray.web.tab import Tab
from affray.web.widgets import box, button, dialog, menu, text


async def invite(tab: Tab) -> None:
    server, seats = tab.server, tab.server.seats
    if not server.listener.is_shared:
        await server.listener.share(True)

    heroes = await server.access.read(server.play.hero_seats)
    await seats.invite([*heroes, SPECTATOR])
    replacing_own = asyncio.Lock()

    def card(seat: str, name: str) -> Node:
        link = f"http://{address.value}:{server.listener.port}{seats.link(seat)}"
        code = segno.make(link).svg_data_uri(scale=4, border=3, light="white")
        return node(
            ".card.invitation",
            node("h3", name),
            node("img", src=code, alt=f"QR code of the link for {name}"),
            node("a.link", link, href=link, target="_blank", aria_label=f"Link for {name}"),
            node("button.button.quiet", "Replace this link", key=seat, does=tab.does(replace, seat)),
        )

    def draw() -> None:
        cards.show(card(seat, name) for seat, name in (heroes | {SPECTATOR: "Shared screen"}).items())

    async def replace(seat: str) -> str:
        await seats.replace(seat)
        draw()
        return "The old link no longer works."

    async def replace_own() -> None:
        async with replacing_own:
            if tab.is_welcome:  # or a double tap would replace the link that this tab is going to
                await seats.replace(GM)
                tab.leave()
                tab.go_to()

    async def stop() -> str:
        await server.listener.share(False)
        opened.close()
        return "The table is on this computer only again."

    addresses = await asyncio.to_thread(local_addresses)
    with dialog("Invite players", "broad") as opened:
        text("p", "The table is open to this network. Each player scans a code, on the same Wi-Fi as you.")
        if not addresses:
            text("p.mistake", "This computer is on no network, so these links work only here.")
        if not heroes:
            text("p.note", "Heroes get links once they are in the party or in a fight.")
        address = menu(
            "This computer's address", addresses or [LOOPBACK], (addresses or [LOOPBACK])[0], on_change=draw
        )
        address.set_visibility(len(addresses) > 1)
        cards = Live(".cards")
        draw()
        with box(".row"):
            button("Stop sharing", tab.does(stop))
            button("Replace the GM's link", tab.does(replace_own), "quiet")
