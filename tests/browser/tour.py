"""A way to every page of the site. A new page needs a stop here, or test_every_page fails."""

import re
from io import BytesIO

from django.core import mail
from django.db.models.functions import Now
from django.test import override_settings

from apps.accounts.links import password_reset_path, setup_path
from apps.accounts.models import User
from apps.announcements import services as announcements
from apps.comments.services import delete_comment, edit_comment, set_comment_hidden
from apps.core.site import update_site
from apps.follows import services as follows
from apps.lists import services as lists
from apps.mailings.links import unsubscribe_path
from apps.messaging.selectors import naming_line
from apps.moderation import services as moderation
from apps.muting import services as muting
from apps.search.services.trends import refresh_trends
from apps.sign_on.rescue import rescue_path
from apps.tweets import services as tweets
from apps.tweets.services.editing import Changes
from apps.webhooks.models import Delivery
from apps.webhooks.services import create_webhook
from tests.factories import PASSWORD, CommentFactory, TweetFactory, fresh, member
from tests.helpers import run_jobs
from tests.mailings.helpers import from_before_the_upgrade, stay_away
from tests.mastodon.test_oauth import Flow
from tests.media import add_card, picture
from tests.membership.helpers import add_passkey, code_for, sign_in, sign_up
from tests.membership.mailbox import WITH_MAIL, mailed_link
from tests.messaging.helpers import group, say, write_to
from tests.moderation.helpers import reported, sanctioned
from tests.polls.helpers import ask
from tests.scheduling.helpers import schedule
from tests.servers.openid import openid_provider
from tests.sign_on.helpers import sign_on, who
from tests.transfer.archives import archive, tweet
from tests.transfer.helpers import imported, previewed
from tests.web.test_mail import DEE
from tests.webhooks.helpers import Tool


def take_the_tour(browse, see):
    """`see(name, response)` is called at each stop."""

    def look(client, *paths, label=""):
        for path in paths:
            see(f"{label} {path}", client.get(path, follow=True))

    ana = member("ana", display_name="Ana Heron")
    ben = member("W" * 20, display_name="هدهد " + "W" * 45)
    client = browse(ana)
    look(browse(), setup_path(), "/setup/spent/", "/", "/public", label="new site")
    look(client, "/", "/@ana", "/bookmarks", "/notifications", "/settings/blocks/", label="bare")
    posts(look, client, browse(), ana, ben)
    reading(look, see, client, ana, ben)
    messages(look, client, ana, ben)
    account(look, see, client, browse, ana)
    integrations(look, client, ana)
    moving(look, see, client, ana, ben)
    safety(look, client, ana, ben)
    coming_back(look, see, browse)
    signing_on(look, see, browse)
    joining(look, see, browse)


def posts(look, client, visitor, ana, ben):
    images = [tweets.upload_image(actor=ana, file=picture(), alt="A heron").id for _ in range(3)]
    first = TweetFactory(actor=ana, text="A heron #birds example.com", parts={"image_ids": images})
    quote = TweetFactory(actor=ben, text=f"@ana مرحبا {'W' * 80}", quote_id=first)
    follows.follow(actor=ana, user_id=ben.id)
    follows.follow(actor=ben, user_id=ana.id)
    for react in (tweets.like_tweet, tweets.retweet):
        react(actor=ben, tweet_id=first)
    for react in (tweets.like_tweet, tweets.bookmark_tweet, tweets.pin_tweet):
        react(actor=ana, tweet_id=first)
    root, hidden = CommentFactory.create_batch(2, actor=ben, tweet_id=first)
    *_, reply = CommentFactory.create_batch(4, actor=ana, tweet_id=first, parent_id=root)
    delete_comment(actor=ben, comment_id=root)
    set_comment_hidden(actor=ana, comment_id=hidden, hidden=True)
    TweetFactory.create_batch(2, text="More #birds")
    tweets.edit_tweet(actor=ana, tweet_id=first, changes=Changes(sensitive=True))
    edit_comment(actor=ana, comment_id=reply, changes=Changes(text="`ls`", warning="W" * 80))
    add_card(ana, carded := TweetFactory(actor=ana, text="example.org"), title="W" * 80)
    ask(ben, options=["W" * 40, "No"])
    later = schedule(ana)
    announcements.publish(text="Closed on **Friday**. See example.org")
    run_jobs()
    refresh_trends()

    client.post(f"/tweets/{first}/follow")
    look(client, "/settings/threads/followed/", "/settings/threads/muted/")
    look(client, "/", "/bookmarks", "/notifications", "/explore", "/tags/birds", "/compose")
    look(client, "/directory")
    look(client, "/search", "/search?q=heron", "/search?q=www&type=users", "/search?q=since:x")
    look(client, "/search/advanced?q=heron", "/search?q=from:ana+since:2020-01-01&type=comments")
    look(client, "/@ana", "/@ana/comments", "/@ana/followers", f"/@{ben.username}/media")
    look(client, *(f"/tweets/{first}{end}" for end in ("", "/likes", "/menu", "/delete")))
    look(client, *(f"/tweets/{first}{end}" for end in ("/comment", "/rules", "/hidden")))
    look(client, f"/comments/{reply}", f"/comments/{reply}/menu", f"/report?about=/tweets/{quote}")
    look(client, f"/tweets/{first}/edit", f"/comments/{reply}/history")
    look(client, f"/tweets/{carded}/card/remove", "/scheduled")
    look(client, f"/scheduled/{later}", f"/scheduled/{later}/cancel")
    look(client, "/settings/language/", "/menu", "/keys", "/about", "/nowhere", "/@nobody")
    look(visitor, "/", f"/tweets/{first}", label="visitor")


def reading(look, see, client, ana, ben):
    list_id = lists.create_list(actor=ana, name="W" * 80, public=True)
    lists.add_members(actor=ana, list_id=list_id, user_ids=[ben.id])
    client.post("/tags/birds/follow")
    look(client, *(f"/lists/{list_id}{end}" for end in ("", "/people", "/edit", "/delete")))
    look(client, "/lists", "/lists/tags", "/@ana/lists", f"/people/{ben.id}/lists")
    look(client, "/settings/import/reading/")
    file = BytesIO(f"Friends,{ben.username}\n{'W' * 70},nobody".encode())
    see("lists' preview", client.post("/settings/import/reading/", {"file": file}))


def integrations(look, client, ana):
    bot = f"/settings/bots/{Tool(ana).id}/"
    with override_settings(ROOST_FETCH_HOSTS=["tool.invalid"]):  # No thread runs to send to it.
        url = f"https://tool.invalid/{'W' * 80}"
        hook = create_webhook(actor=ana, url=url, topics=["tweet"], origin="")
    Delivery.objects.create(
        webhook_id=hook, type="tweet.created", attempts=1, attempted_at=Now(), status=204
    )
    look(client, "/settings/bots/", bot, f"{bot}profile/", f"{bot}delete/", "/@builds")
    look(
        client,
        *(f"/settings/webhooks/{end}" for end in ("", "site/", f"{hook}/", f"{hook}/delete/")),
    )


def messages(look, client, ana, ben):
    path = f"/messages/{(us := group(ana, ben, name='W' * 100))}"
    shared = TweetFactory(actor=ben)
    theirs = say(ben, us, f"مرحبا {'W' * 80}", tweet_id=shared)
    own = say(ana, us, "A heron example.com @ana")
    asking = write_to(member(), ana)
    look(client, "/messages", "/messages/search?q=heron", "/messages/new", f"/messages/{asking}")
    look(client, *(path + end for end in ("", "/details", "/add", f"/remove/{ben.id}", "/leave")))
    look(client, *(f"/message/{own}/{end}" for end in ("menu", "edit", "delete")))
    look(
        client,
        f"/tweets/{shared}/send",
        "/settings/messages/",
        f"/report/message/{theirs}",
    )
    named = naming_line(viewer=ana, conversation_id=group(ben, ana, name="W" * 100))
    look(client, f"/report/message/{named.id}")


def account(look, see, client, browse, ana):
    look(browse(), "/accounts/signup/", "/accounts/password/reset/", "/accounts/inactive/")
    see("refused sign-in", sign_in(browse(), password="wrong"))
    look(browse(), password_reset_path(User.objects.get(id=ana.id)))
    look(client, "/accounts/logout/", "/accounts/reauthenticate/")
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    pages = ("", "profile/", "username/", "password/", "email/", "sign-ins/", "notifications/")
    look(client, *(f"/settings/{page}" for page in pages))
    see("token", client.post("/settings/tokens/", {"name": "Bot", "access": "read"}, follow=True))

    app = Flow(uri="urn:ietf:wg:oauth:2.0:oob")
    look(client, app.url(), "/oauth/authorize")
    see("code for an app", client.post(app.url(), {"approve": "1"}))
    Flow().connect(client)
    look(client, "/settings/apps/")

    see("turn on two-factor", page := client.get("/settings/two-factor/on/"))
    secret = re.search(r'id="secret">([^<]+)', page.text)[1]
    client.post("/settings/two-factor/on/", {"code": code_for(secret)})
    look(client, *(f"/settings/two-factor/{end}" for end in ("codes/", "", "codes/new/", "off/")))
    passkey = add_passkey(client).path
    look(client, "/settings/passkeys/add/", f"{passkey}rename/", f"{passkey}remove/")
    look(elsewhere := browse(), sign_in(elsewhere).url)


def moving(look, see, client, ana, ben):
    done = imported(ana, archive([tweet(1)])).id
    waiting = previewed(ana, archive([tweet(2), tweet(3, "RT @other: hello")])).id
    client.post("/settings/export/")
    run_jobs()
    look(client, *(f"/settings/import/{end}" for end in ("", f"{waiting}/", f"{done}/undo/")))
    look(client, "/settings/import/lists/", "/settings/export/", "/settings/delete/")
    people = {"kind": "mute", "file": BytesIO(f"{ben.username}\nnobody".encode())}
    see("a list's preview", client.post("/settings/import/lists/", people))


def safety(look, client, ana, ben):
    look(client, *(f"/people/{ben.id}/{deed}" for deed in ("menu", "mute", "block", "remove")))
    follows.set_protected(actor=ana, protected=True)
    follows.follow(actor=member(), user_id=ana.id)
    follows.block(actor=ana, user_id=member().id)
    client.post(f"/people/{ben.id}/mute", {"term": "day"})
    reported(ana, user_id=ben.id)
    boss = member("boss", is_staff=True, is_superuser=True)
    sanction = sanctioned(boss, ana, "read_only")
    pages = ("privacy", "requests", "mutes", "blocks", "reports", f"standing/{sanction.id}/appeal")
    look(client, *(f"/settings/{page}/" for page in pages))
    muting.mute_word(actor=ana, text="grey heron", action="fold", contexts=["home", "thread"])
    muting.set_retweets_hidden(actor=ana, user_id=(heron := member("heron")).id, hidden=True)
    folded = TweetFactory(actor=heron, text="A grey heron", parts={"warning": "Fish"})
    pages = ("muted-words", "muted-words/import", "hidden-retweets")
    look(client, f"/@heron/{folded}", *(f"/settings/{page}/" for page in pages))
    moderation.appeal(actor=fresh(ana), sanction_id=sanction.id, text="It was a quotation.")
    sanctioned(boss, ana, "suspension")
    look(client, "/settings/standing/", label="suspended")
    run_jobs()


def coming_back(look, see, browse):
    gil, hal = from_before_the_upgrade(member("gil")), member("hal", display_name="W" * 50)
    follows.follow(actor=gil, user_id=hal.id)
    TweetFactory(actor=hal, text="W" * 140)
    stay_away(gil)
    with override_settings(**WITH_MAIL):
        look(browse(gil), "/", label="back")
    look(browse(), link := unsubscribe_path(gil.id, "digest"), f"{link}x")
    see("unsubscribed", browse().post(link))


def signing_on(look, see, browse):
    with openid_provider() as provider, override_settings(**provider.settings):
        look(browse(), "/accounts/login/", "/accounts/sign-on/callback/", label="sign-on")
        client = sign_on(provider, "1", preferred_username="zoe.ng@example.org")
        look(client, "/settings/sign-on/", "/accounts/reauthenticate/", label="sign-on")
        see("leaving for the provider", client.post("/settings/sign-on/link/"))
        see("rescue", browse().get(rescue_path(who(client))))


def joining(look, see, browse):
    with override_settings(**WITH_MAIL):
        mail.outbox.clear()
        see("confirm by mail", (client := browse()).post("/accounts/signup/", DEE, follow=True))
        look(client, link := mailed_link(DEE["email"]))
        client.post(link)
        client.post("/settings/email/", {"email": "new@example.org"})
        look(client, "/settings/email/", "/settings/notifications/", label="with mail")
        see("sign in to confirm", browse().get(mailed_link("new@example.org")))
        look(browse(), "/accounts/password/reset/", "/accounts/password/reset/done/", label="mail")

    update_site(sign_ups="approval", members_only=True, rules="Be kind.\nNo spam.")
    update_site(terms="# Terms\n\n| A | B |\n|-|-|\n| " + "W" * 80 + " | [Rules](/rules) |")
    look(client := browse(), "/about", "/terms", "/accounts/signup/", label="private site")
    look(client, sign_up(client, "eve", reason="I am in class 4.").url)
    update_site(sign_ups="invitation")
    look(browse(), "/accounts/signup/", label="by invitation")
