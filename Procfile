web: python manage.py exec --web granian --interface wsgi --http 1 --no-ws --host ${ROOST_BIND:-0.0.0.0} --port ${PORT:-8000} --workers ${WEB_CONCURRENCY:-2} --blocking-threads 3 --blocking-threads-idle-timeout 600 --backpressure 1024 --respawn-failed-workers --respawn-interval 0.5 --workers-kill-timeout 5 --log-level warning config.wsgi:application
worker: python manage.py exec python -m apps.ops.background fast
slow: python manage.py exec python -m apps.ops.background slow --beat
