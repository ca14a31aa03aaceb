web: granian --interface wsgi --http 1 --no-ws --host ${ROOST_BIND:-0.0.0.0} --port ${PORT:-8000} --workers ${WEB_CONCURRENCY:-2} --blocking-threads 4 --blocking-threads-idle-timeout 600 --backpressure 1024 --respawn-failed-workers --respawn-interval 0.5 --workers-kill-timeout 5 --log-level warning config.wsgi:application
worker: env CELERY_SKIP_CHECKS=1 celery --quiet --app apps.core.celery worker --queues fast --hostname fast@%h --pool solo --without-gossip --without-mingle --without-heartbeat
slow: env CELERY_SKIP_CHECKS=1 celery --quiet --app apps.core.celery worker --queues slow --hostname slow@%h --pool solo --prefetch-multiplier 1 --without-gossip --without-mingle --without-heartbeat
beat: env CELERY_SKIP_CHECKS=1 celery --quiet --app apps.core.celery beat
