"""Follows, blocks, mutes and profiles."""

from benchmarks.scenes.stage import Stage


def people_by_api(stage: Stage) -> None:
    stranger, recluse = stage.member("stranger"), stage.member("recluse")
    for deed in "follow", "mute", "block":
        stranger.api("PUT", f"/api/users/host/{deed}/")
        stranger.api("DELETE", f"/api/users/host/{deed}/")
    stranger.api("PUT", "/api/users/recluse/follow/")
    recluse.api("DELETE", "/api/follow-requests/stranger/")
    stranger.api("PUT", "/api/users/recluse/follow/")
    recluse.api("PUT", "/api/follow-requests/stranger/")
    recluse.api("DELETE", "/api/me/followers/stranger/")


def people_by_page(stage: Stage) -> None:
    stranger, recluse = stage.member("stranger"), stage.member("recluse")
    stranger.press("/people/$host_id/follow", to="on")
    stranger.press("/people/$host_id/follow", to="off")
    for deed in "mute", "unmute", "block", "unblock":
        stranger.press(f"/people/$host_id/{deed}")
    stranger.submit("/settings/blocks/", username="host")
    stranger.press("/people/$host_id/unblock")
    for answer in "decline", "approve":
        stranger.press("/people/$recluse_id/follow", to="on")
        recluse.press(f"/people/$stranger_id/{answer}")
    recluse.press("/people/$stranger_id/remove")


def profile(stage: Stage) -> None:
    stranger = stage.member("stranger")
    stranger.api("PATCH", "/api/me/", bio=f"Passing by for #news, {stage.round}")
    stranger.submit("/settings/profile/", display_name=f"Stranger {stage.round}", bio="Passing by")
    for name in "wanderer", "stranger":
        stranger.submit("/settings/username/", username=name)
    for state in "on", "off":
        stranger.submit("/settings/privacy/", to=state)


def language(stage: Stage) -> None:
    stranger = stage.member("stranger")
    stranger.api("PATCH", "/api/me/language/", language="de")
    stranger.api("GET", "/api/me/language/")
    stranger.open("/settings/language/")
    stranger.submit("/settings/language/", language="")
    stranger.press("/language", language="en")


def directory(stage: Stage) -> None:
    stranger = stage.member("stranger")
    for state in "off", "on":
        stranger.submit("/settings/directory/", to=state)
    fields = [{"name": "Notes", "value": f"example.org/{stage.round}"}]
    stranger.api("PATCH", "/api/me/", fields=fields)
    stranger.press("/people/$recluse_id/dismiss")
    stranger.api("DELETE", "/api/suggestions/recluse/")
    stranger.api("DELETE", "/api/v1/suggestions/$recluse_id")
