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

replaced_words:  # regular expressions for whole values that the code replaces before it applies an object
- names: ['[\w./:-]{0,80}(?:__[A-Z][A-Z0-9_]{0,40}__|<[\w .-]+>|\$[A-Z]|%[sdv])[\w./:%<>$-]{0,80}']
  why: Each is in use as a marker, alone or within a name.
- names:
  - '(?![Rr]eplace$|-)[\w ./:-]{0,60}(?i:replaced?|(?:replace|change)[_ -]?(?:me|this)|place_?holder|templated)(?![a-zA-Z])[\w ./:-]{0,80}'
  - '[\w -]{0,40}(?i:(?:set|filled|filled[_ -]in|injected|overwritten|overridden)[_ -](?:by|at)[_ -])[\w -]{1,40}'
  why: The value says in words that it is replaced. Capitals alone, as in IF_NOT_PRESENT, do not, and "Replace" is a real choice.

meant_to_be_empty:  # kinds whose empty spec is no stub for the code to fill
- {names: [NetworkPolicy], why: A policy with nothing in it denies all ingress.}

management_priorities:  # PriorityClasses that mark a pod as one for HyperShift's management cluster
- {names: [hypershift-control-plane, hypershift-api-critical, hypershift-etcd], why: HyperShift installs them there.}
