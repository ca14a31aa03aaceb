from django.db import migrations, models

CREATE = """
CREATE FUNCTION roost_log_announcement() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO streams_event (kind, subject_id, member_id) VALUES ('announcement', NEW.id, 0);
    RETURN NULL;
END
$$;

CREATE TRIGGER log_announcement AFTER INSERT OR UPDATE ON announcements_announcement
    FOR EACH ROW EXECUTE FUNCTION roost_log_announcement();
"""


class Migration(migrations.Migration):
    dependencies = [("announcements", "0001_initial"), ("streams", "0004_former_tags")]

    operations = [
        migrations.AlterField(
            model_name="event",
            name="kind",
            field=models.TextField(
                choices=[
                    ("post", "Post"),
                    ("edit", "Edit"),
                    ("delete", "Delete"),
                    ("notification", "Notification"),
                    ("read", "Read"),
                    ("message", "Message"),
                    ("message_edit", "Message Edit"),
                    ("message_delete", "Message Delete"),
                    ("conversation", "Conversation"),
                    ("conversation_read", "Conversation Read"),
                    ("announcement", "Announcement"),
                ]
            ),
        ),
        migrations.RunSQL(CREATE, "DROP FUNCTION roost_log_announcement CASCADE"),
    ]
