# The public repositories that `make ecosystem` lints. They are under the Apache License 2.0, and are not copied here.
# `commit` is one of the main branch. `branches` pins the branch of the release before the one that .ci-operator.yaml
# names at that commit. Raise both once for each release.

projects:
- url: https://github.com/openshift/cloud-credential-operator
  commit: "b187feee66f4ce0f992059b21a97a2ae88e4cdd9"
  branches: {release-4.22: "c69fe7e078ad2e51f8352af04ff45c54a6a11e1d"}
- url: https://github.com/openshift/cluster-capi-operator
  commit: "409c6b44c81b2777ff291a7f13f6db06fe31df64"
  branches: {release-4.22: "5430ff7a34d4c0a946740dcdcd98690c14c63cf9"}
- url: https://github.com/openshift/cluster-dns-operator
  commit: "4b8ae49940eefc50fa48da5179e735dd6ccd42d9"
  branches: {release-4.22: "3d2141182243cde1ec6417bd005c76d29aa88a01"}
- url: https://github.com/openshift/cluster-ingress-operator
  commit: "acca9642a81370bc1a587155f7e1e7998b7c5489"
  branches: {release-4.22: "0c0c6484347beac1b187360a23c929819938db38"}
- url: https://github.com/openshift/cluster-kube-apiserver-operator
  commit: "c813e820bb94cf2af88a6343c8554624c334c04c"
  branches: {release-4.22: "9c413cd4dc8c3876cc40ee85c207bf9b143f106f"}
- url: https://github.com/openshift/cluster-monitoring-operator
  commit: "f581865b41267ff23bbf1cb30fbdd2e02cecd42f"
  branches: {release-4.22: "5e1f02a520816ad5df396937339da3ec6972d999"}
- url: https://github.com/openshift/cluster-network-operator
  commit: "2a6a57fef3ac1c8fde00e85b603e9f73ef29b75c"
  branches: {release-4.22: "6a5fcccf86374942a57dac208d9435eb6b3d7150"}
- url: https://github.com/openshift/cluster-node-tuning-operator
  commit: "d2394aa81ffe6a5411a674128995979956f40193"
  branches: {release-4.22: "3c46665849c9a75b2ab7fc02d867a7ec4f5e4f18"}
- url: https://github.com/openshift/cluster-storage-operator
  commit: "bb8d2fd11a18ce59cf84a2982189d9ca2c23599e"
  branches: {release-4.22: "25672c2af69d1fa76dec61f9db09a989dd5ccdf7"}
- url: https://github.com/openshift/cluster-version-operator
  commit: "6e719331fb5863141397f35b1f47bed42148a6dd"
  branches: {release-4.22: "9b55234a27cfd62921270073f2464ec294132b2d"}
- url: https://github.com/openshift/console-operator
  commit: "684157180b1dfeb4a5106c669da1ac42258372ec"
  branches: {release-4.22: "68028ec98ae9fdab867123236814be9907aa4ec2"}
- url: https://github.com/openshift/insights-operator
  commit: "8494b69b8075fd1e8eac49db77bcda7588078155"
  branches: {release-4.22: "074299e25fce041612c29f08125794d030e9709a"}
- url: https://github.com/openshift/machine-api-operator
  commit: "951196122fe4f1115782da6c14660116905029c4"
  branches: {release-4.22: "78c5104d9a69072749f4ddf681926bcc404ef271"}
- url: https://github.com/openshift/machine-config-operator
  commit: "7ff337a4ffac8e7562692181178ede61e4b2eec5"
  branches: {release-4.22: "9027c94cde45f82a2421b49fca261e9e20ce6310"}
- url: https://github.com/openshift/operator-framework-olm
  commit: "ebb46755980dd2c08d186e79cd7e98029a5adc2a"
  branches: {release-4.22: "de6260e53055e10e216ec668d692a35554ab0585"}
- url: https://github.com/operator-framework/operator-marketplace
  commit: "1b7ac84cc2c8bdef32807efa5650752a46bca96c"
  branches: {release-4.22: "38da2ef78cc429f67aea7fb4e589df21ac1ed327"}
