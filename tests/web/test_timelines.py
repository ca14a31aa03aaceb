from tests.factories import TweetFactory


def test_a_visitor_is_welcomed_with_recent_tweets(browse, ana):
    TweetFactory(actor=ana, text="Good morning")
    page = browse().get("/")
    assert "Good morning" in page.text
    assert "Create account" in page.text
    assert not page.cookies


def test_a_newcomer_is_pointed_to_people(browse, ana):
    assert "Find people" in browse(ana).get("/").text
    assert browse().get("/nowhere").status_code == 404
