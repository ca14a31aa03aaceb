from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("transfer", "0001_initial")]

    operations = [
        migrations.RunSQL(
            """
            CREATE FUNCTION roost_call_off_departure() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN
                DELETE FROM transfer_departure WHERE user_id = NEW.id AND NOT erasing;
                RETURN NULL;
            END $$;

            CREATE TRIGGER call_off_departure AFTER UPDATE OF is_active ON accounts_user
            FOR EACH ROW WHEN (NEW.is_active AND NOT OLD.is_active)
            EXECUTE FUNCTION roost_call_off_departure();
            """,
            "DROP FUNCTION roost_call_off_departure CASCADE;",
        )
    ]
