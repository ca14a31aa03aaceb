def test_notifications_are_grouped_counted_and_marked_read(as_ana, as_ben, as_cai):
    tweet = as_ana.tweet()
    as_ben.put(f"tweets/{tweet}/like/"), as_cai.put(f"tweets/{tweet}/like/")
    comment = as_ben.comment(tweet)

    commented, liked = as_ana.get("notifications/")["results"]
    assert (commented["kind"], commented["comment"]["id"]) == ("comment", comment)
    assert [actor["username"] for actor in liked["actors"]] == ["cai", "ben"]
    assert as_ana.all("notifications/?limit=1") == [commented["id"], liked["id"]]
    assert as_ana.all(f"notifications/?since_id={liked['id']}") == [commented["id"]]
    assert as_ana.get("notifications/unread/") == {"count": 3}

    as_ana.put("notifications/read/", {"up_to_id": liked["id"]})
    assert as_ana.all("notifications/", "unread") == [True, False]
    as_ana.put("notifications/read/")
    assert as_ana.get("notifications/unread/") == {"count": 0}


def test_notifications_of_some_kinds_come_singly(as_ana, as_ben, as_cai):
    tweet = as_ana.tweet()
    as_ben.put(f"tweets/{tweet}/like/"), as_cai.put(f"tweets/{tweet}/like/")
    as_ben.comment(tweet), as_ben.tweet("@ana")
    found = as_ana.all("notifications/?kind=like,mention&limit=1", "kind")
    assert found == ["mention", "like", "like"]
    for query in ("kind=likes", "kind=", "kind=like&kind=mention"):
        assert list(as_ana.get(f"notifications/?{query}", 400)) == ["kind"]
