from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("comments", "0001_initial")]

    operations = [
        # A reply's parent is its root, so the row it points at must be its own root, which makes
        # it top-level, and must be on the same tweet. A null parent is not checked.
        migrations.RunSQL(
            """
            ALTER TABLE comments_comment ADD CONSTRAINT parent_is_top_level_in_the_same_thread
            FOREIGN KEY (parent_id, tweet_id, root_id)
            REFERENCES comments_comment (id, tweet_id, root_id)
            """,
            "ALTER TABLE comments_comment DROP CONSTRAINT parent_is_top_level_in_the_same_thread",
        )
    ]
