# What operators' code does with their operands. The format is that of releases.yaml.

filled_in:  # fields that may be absent from an operand
- {names: [name, namespace, secretName], why: 'One file often serves several objects, which the code names.'}
- {names: [image], why: The operator is told its operands' images in its environment.}
- {names: [selector], why: 'The code derives it from the name, as the DNS and ingress operators do.'}
- {names: [replicas, maxUnavailable, maxSurge], why: They follow the number of nodes.}
- {names: [data, tls.crt, tls.key, caBundle], why: Certificates and settings are made at run time.}

made_in_code:  # kinds that an operand may refer to, though no file has them
- {names: [ConfigMap, Secret], why: Operators write these from their settings.}
- {names: [ServiceAccount, Role, ClusterRole], unless: near-miss, why: Another operator or OLM may make them.}

replaced_words:  # regular expressions for values that the code replaces before it applies an object
- {names: ['[A-Z]{2}_+[A-Z]{2}', '__\w+__', '<[\w-]+>', '\$[A-Z]', '%[sdv]', '(?i:replace|placeholder|templated)'], why: Each is in use as a marker.}

management_priorities:  # PriorityClasses that mark a pod as one for HyperShift's management cluster
- {names: [hypershift-control-plane, hypershift-api-critical, hypershift-etcd], why: HyperShift installs them there.}
