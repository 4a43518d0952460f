"""The rule `credentials-account`."""

from samples import by_rule, credentials


def test_no_account_on_aws():
    found = by_rule("credentials-account", credentials(accounts=()))
    assert found == ["warning credentials-account[absent] lamp"]


def test_an_account():
    found = by_rule("credentials-account", credentials())
    assert found == []


def test_azure_before_it_had_short_lived_credentials():
    found = by_rule("credentials-account", credentials("AzureProviderSpec", ()), release="4.13")
    assert found == []
