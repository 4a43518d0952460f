"""Whether the pods of a workload run, and which workload reports each ClusterOperator."""
