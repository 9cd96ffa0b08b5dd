"""Every name outside Faust's and aiokafka's public interface that `streams/` and `infra/kafka/` rely on.

tests/unit/streams/test_private_names.py fails if a library no longer has one as it is written here, or if our
code uses a name with an underscore that is not here. It cannot see a change of behaviour: after an upgrade, also
run tests/e2e/scale and `make chaos`.
"""

# By the class or module that has them. A method is given with its parameters.
PRIVATE_NAMES: dict[str, tuple[str, ...]] = {
    "faust:App": ("_new_transport()", "_create_directories()"),
    "faust.transport.drivers.aiokafka:Transport": ("Consumer",),
    "faust.transport.drivers.aiokafka:Consumer": (
        "_thread",
        "_read_offset",
        "_new_consumer_thread()",
        "_drain_messages(fetcher)",
        "_to_message(tp, record)",
        "on_partitions_revoked(revoked)",
        "on_partitions_assigned(assigned, generation_id)",
        "resume_flow()",
        "perform_seek()",
        "getmany(timeout)",
        "force_commit(topics, start_new_transaction)",
        "verify_all_partitions_active()",
    ),
    "faust.transport.drivers.aiokafka:AIOKafkaConsumerThread": (
        "_create_worker_consumer(transport)",
        "_ensure_consumer()",
        "call_thread(fun, args, kwargs)",
    ),
    "aiokafka:AIOKafkaConsumer": ("_fetcher", "_subscription", "_coordinator", "_client"),
    "aiokafka:AIOKafkaProducer": ("client",),
    "aiokafka.admin:AIOKafkaAdminClient": ("_client", "_send_request(request, node_id)"),
    "aiokafka.client:AIOKafkaClient": ("_sync_task", "close()"),
    "aiokafka.consumer.fetcher:Fetcher": (
        "fetched_records(partitions, timeout, max_records)",
        "error_future",
    ),
    "aiokafka.consumer.group_coordinator:GroupCoordinator": (
        "_performed_join_prepare",
        "_coordination_task",
        "check_errors()",
        "request_rejoin()",
    ),
    "aiokafka.consumer.subscription_state:SubscriptionState": ("subscription",),
    "aiokafka.consumer.subscription_state:Subscription": ("assignment",),
    "aiokafka.consumer.subscription_state:Assignment": ("tps", "state_value(tp)"),
    "aiokafka.consumer.subscription_state:TopicPartitionState": ("position", "has_valid_position"),
    "aiokafka.conn:": ("collect_hosts(hosts, randomize)", "create_conn"),
    "aiokafka.errors:": ("kafka_errors",),
    "aiokafka.protocol.metadata:": ("MetadataRequest(topics, allow_auto_topic_creation)",),
}
