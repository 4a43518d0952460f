"""Expressions with their verdicts, which tests/integration/test_cel.py holds against a real API server."""

SCHEMA = {
    "type": "object",
    "properties": {
        "name": {"type": "string", "maxLength": 20},
        "absent": {"type": "string", "maxLength": 20},
        "watts": {"type": "integer"},
        "ratio": {"type": "number"},
        "port": {"x-kubernetes-int-or-string": True},
        "namespace": {"type": "string", "maxLength": 20},
        "a-b": {"type": "boolean"},
        "since": {"type": "string", "format": "date-time"},
        "every": {"type": "string", "format": "duration"},
        "data": {"type": "string", "format": "byte", "maxLength": 20},
        "open": {"x-kubernetes-preserve-unknown-fields": True},
        "shades": {
            "type": "array",
            "maxItems": 5,
            "x-kubernetes-list-type": "set",
            "items": {"type": "string", "maxLength": 9},
        },
        "labels": {"type": "object", "maxProperties": 5, "additionalProperties": {"type": "string", "maxLength": 9}},
        "timers": {"type": "array", "maxItems": 5, "items": {"type": "string", "format": "duration"}},
        "pauses": {
            "type": "array",
            "maxItems": 5,
            "x-kubernetes-list-type": "set",
            "items": {"type": "string", "format": "duration"},
        },
        "bulbs": {
            "type": "array",
            "maxItems": 5,
            "x-kubernetes-list-type": "map",
            "x-kubernetes-list-map-keys": ["id"],
            "items": {"type": "object", "required": ["id"], "properties": {"id": {"type": "integer"}}},
        },
        "inner": {"type": "object", "properties": {"size": {"type": "integer"}}},
        "other": {"type": "object", "properties": {"size": {"type": "integer"}}},
    },
}
VALUE = {
    "name": "desk-lamp", "watts": 40, "ratio": 2, "port": "web", "namespace": "a", "a-b": True, "every": "90m",
    "since": "2030-01-31T12:00:00Z", "data": "aGk=", "shades": ["red", "blue"], "labels": {"app": "lamp"}, "inner": {},
    "timers": [], "pauses": ["1h"], "bulbs": [{"id": 1}, {"id": 2}],
}  # fmt: skip

TRUE = r"""
1 + 2 * 3 == 7 && -7 / 2 == -3 && -7 % 2 == -1 && 0x10 == 16 && 3u - 1u == 2u && -9223372036854775808 < 0
1.5 * 2.0 == 3.0 && 1.0 / 0.0 > 1e300 && 1 < 1.5 && 2u >= 2 && dyn(1) == 1.0 && dyn(1) != true && -(.5) < 0.0
!!true && !(!true || false) && (true ? 1 : 2) == 1 && --1 == 1 && false < true // a comment
'a\n\x41\101\u00e9' == "a\nAAé" && r'\d' == '\\d' && '''a'b''' == "a'b" && size(b'é\xff') == 3 && size('é') == 1
(1 / 0 == 1 || true) && !(self.absent == 'a' && false) && [0, 1].exists(x, 1 / x == 1)
has(self.name) && !has(self.absent) && has(self.labels.app) && !has(self.inner.size) && 'app' in self.labels
self.namespace == self.__namespace__ && self.a__dash__b && self.ratio == 2.0 && self.data == b'hi'
type(self.port) == string && type(1) != uint && type(self.every) == google.protobuf.Duration && self.port != 80
self.shades == ['blue', 'red'] && ['a', 'b'] != ['b', 'a'] && {'a': [1],} == {'a': [1]} && [] + [1] == [1]
self.shades.all(s, s.size() > 2) && self.shades.exists_one(s, s == 'red') && self.labels.exists(k, k == 'app')
[1, 2, 3].filter(x, x > 1).map(x, x * 2) == [4, 6] && [1, 2].map(x, x > 1, -x) == [-2] && self.shades[1] == 'blue'
self.labels.all(k, v, k != v) && [5, 6].existsOne(i, v, i == 1) && [5, 6].transformList(i, v, i > 0, v) == [6]
{'a': 1}.transformMap(k, v, v + 1) == {'a': 2} && {'a': 'b'}.transformMapEntry(k, v, {v: k}) == {'b': 'a'}
self.?absent.orValue('x') == 'x' && self.?name.or(optional.none()).value() == self.name && !self.?inner.size.hasValue()
!self.labels[?'no'].hasValue() && self.shades[?0].optMap(s, s.size()).value() > 2
[?self.?absent, 'a'] == ['a']
!optional.ofNonZeroValue('').hasValue() && optional.of(1).optFlatMap(x, optional.of(x)).orValue(1 / 0) == 1
int('-5') == -5 && uint(5.9) == 5u && double('1e3') == 1000.0 && string(2.5) == '2.5' && bool('True')
string(true) == 'true'
string(b'a') == 'a' && bytes('é') == b'\xc3\xa9' && string(7u) == '7' && int(timestamp(60)) == 60
self.name.contains('k-l') && self.name.startsWith('desk') && !self.name.endsWith('desk') && self.name.matches('k-[a-l]')
self.name.find('[a-e]+') == 'de' && self.name.findAll('[aeiou]') == ['e', 'a'] && self.name.findAll('.', 1) == ['d']
self.name.split('-') == ['desk', 'lamp'] && 'a,b,c'.split(',', 2) == ['a', 'b,c'] && 'ab'.split('') == ['a', 'b']
self.name.substring(5) == 'lamp' && self.name.substring(0, 1) == self.name.charAt(0) && 'abab'.lastIndexOf('a') == 2
'abab'.indexOf('a', 1) == 2 && 'abab'.lastIndexOf('a', 1) == 0 && 'aa'.replace('a', 'b', 1) == 'ba'
' a '.trim() == 'a'
'Éa'.lowerAscii() == 'Éa' && 'éa'.upperAscii() == 'éA' && self.shades.join('+') == 'red+blue'
'%s: %d%%'.format(['a', 1]) == 'a: 1%' && strings.quote('a"') == '"a\\""'
[1, 2].isSorted() && !self.shades.isSorted() && [1, 2].sum() == 3 && [1.5].sum() == 1.5 && self.shades.min() == 'blue'
[1, 3, 1].max() == 3 && [1, 3, 1].lastIndexOf(1) == 2 && [1].indexOf(2) == -1 && [1, 2].last() == optional.of(2)
sets.contains([1, 2], [2]) && sets.equivalent([1, 1], [1]) && !sets.intersects([1], [2])
self.every == duration('1.5h') && self.every.getMinutes() == 90 && self.since + self.every > self.since
self.since.getMonth() == 0 && self.since.getDate() == 31 && self.since.getDayOfWeek() == 4
self.since.getFullYear() == 2030
self.since - timestamp('2030-01-31T13:00:00+02:00') == duration('1h')
[self.every, self.every].sum() == duration('3h')
url('https://u@[::1]:80/a b?k=1&k=2').getHostname() == '::1' && url('https://a:80/').getHost() == 'a:80'
!isURL('a/b')
url('https://a/a b').getEscapedPath() == '/a%20b' && url('/?k=1&k=2').getQuery() == {'k': ['1', '2']}
url('/').getPort() == ''
isIP('::1') && !isIP('1.2.3.04') && !isIP('::ffff:1.2.3.4') && !isIP('fe80::1%a') && !ip.isCanonical('::A')
ip('::1').isLoopback()
ip('10.0.0.1').isGlobalUnicast() && ip('224.0.0.1').isLinkLocalMulticast() && ip('fe80::1').family() == 6
cidr('10.0.0.1/8').masked() == cidr('10.0.0.0/8') && cidr('10.0.0.0/8').containsIP('10.1.1.1') && !isCIDR('10.0.0.0/33')
cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16') && !cidr('::/0').containsCIDR('10.0.0.0/8')
cidr('::1/64').prefixLength() == 64
quantity('1Ki').asInteger() == 1024 && quantity('1k').add(1).isGreaterThan(quantity('1e3'))
!quantity('1m').isInteger()
sign(quantity('-1')) == -1 && !isQuantity('1 Gi') && quantity('0.5').sub(quantity('500m')) == quantity('0')
semver('1.2.3-rc.2').isLessThan(semver('1.2.3-rc.10')) && semver('1.2.3-a').compareTo(semver('1.2.3')) == -1
!isSemver('v1.2') && semver('v1.02', true).minor() == 2
!format.dns1123Label().validate(self.name).hasValue() && format.named('uuid').value().validate('a').hasValue()
format.date().validate('2030-02-30').hasValue() && format.byte().validate('').hasValue()
size(self.shades + self.shades) == 2 && self.shades + ['red', 'a', 'a'] == ['a', 'blue', 'red']
size(['red'] + self.shades) == 3 && self.shades == ['red', 'red']
size(self.bulbs + self.bulbs) == 2 && self.bulbs + [self.bulbs[0]] == [self.bulbs[1], self.bulbs[0]]
self.timers.sum() == duration('0') && [1.5].filter(x, false).sum() + 1.5 == 1.5 && [0.1, 0.2, 0.3].sum() > 0.6
double('Infinity') > 1e308 && double('-inf') < 0.0 && double('NaN') != double('NaN') && bool('T') && !bool('F')
dyn(9007199254740993) == 9007199254740992.0 && 9223372036854775807 >= 9223372036854775808.0
[5, 6][dyn(1u)] == 6 && [5, 6][dyn(1.0)] == 6 && [5][?dyn(0u)].hasValue()
!isURL('https://{a}/') && !isURL('https://a|b') && !isURL('/%zz') && !isURL('https://a#b') && !isURL('https://u p@a')
isURL('https://a]') && isURL('/a?%zz') && isURL('mailto:a b') && isURL('https://a/{b}') && isURL('*')
url('https://a/b%2fc d#e').getEscapedPath() == '/b/c%20d' && url('/?a=1;b&c=%zz&d').getQuery() == {'d': ['']}
url('//a/b').getHost() == 'a' && url('mailto:a').getEscapedPath() == '' && url('/a%2f').getEscapedPath() == '/a%2f'
quantity('1.5k').isInteger() && !quantity('1.0').isInteger() && !quantity('1000m').isInteger() && isQuantity('Gi')
quantity('1Gi').isInteger() && !quantity('100Ti').isInteger() && !quantity('1.5Ki').isInteger()
!quantity('500m').add(quantity('500m')).isInteger() && quantity('0.0').add(1).isInteger()
quantity('0.0000000001') == quantity('1n')
'ab'.indexOf('', 9) == 9 && 'ab'.lastIndexOf('b', 2) == -1 && 'abc'.findAll('b*') == ['', 'b', '']
'\x1fa '.trim() == '\x1fa' && strings.quote('\a') == '"\\a"' && '%x %b %s'.format([255, 2u, true]) == 'ff 10 true'
!optional.ofNonZeroValue(duration('0')).hasValue() && string(self.every) == '5400s'
self.since.getHours('-02:30') == 9 && timestamp('2030-01-31T1:00:00Z').getHours() == 1
""".strip().splitlines()

FAILING = r"""
self.absent == 'a'
self.labels['no'] == 'a'
self.shades[2] == 'a'
self.watts / (self.watts - 40) == 1
9223372036854775807 + self.watts > 0
uint(self.watts) - 41u > 0u
int(self.name) > 0
self.name.substring(3, 2) == ''
ip(self.name).family() == 4
self.port > 0
self.?absent.value() == ''
[1].filter(x, false).min() == 1
[0].all(x, 1 / x == 1)
double('NaN') < self.ratio
uint(0.5 - self.ratio / 2.0) == 0u
[5][dyn(self.ratio / 4.0)] == 5
quantity('1.0').asInteger() == 1
url('/a#%zz').getHost() == ''
""".strip().splitlines()

# Each with a part of the message, and the text at which that points.
REFUSED = [
    ("self.watts = 1", 'write "=="', "= 1"),
    ("self.name == 'a", "not closed", "'a"),
    ("(self.watts > 1", 'ends where ")"', ""),
    ("self.name.matches('\\d')", "not an escape", "'\\d')"),
    ("self.name.matches('(?!a)')", "not one of Go's", "'(?!a)')"),
    ("self.watts < 9223372036854775808", "64 bits", "9223372036854775808"),
    ("self.shades.all(if, true)", "reserved word", "if, true)"),
    ("self.shades.all(1, true)", "name its variable", "all(1, true)"),
    ("has(self)", "takes a field", "has(self)"),
    ("self.wats > 1", 'did you mean "watts"', "wats > 1"),
    ("watts > 1", 'did you mean "self.watts"', "watts > 1"),
    ("has(self.open)", "has no type", "open)"),
    ("self.name.size == 1", "string has no field", "size == 1"),
    ("self.name.startswith('a')", 'did you mean "startsWith"', "startswith('a')"),
    ("self.name.sum() == 1", "no string.sum()", "sum() == 1"),
    ("self.watts == 1.0", "int and double", "== 1.0"),
    ("self.name != null", "string and null", "!= null"),
    ("self.inner == self.other", "does not take", "== self.other"),
    ("self.watts && true", "must give bool", "watts && true"),
    ("(true ? 1 : 'a') == 1", "does not take", "? 1 : 'a') == 1"),
    ("self.watts.all(x, true)", "needs list or map", "all(x, true)"),
    ("self.shades.all(s, s)", "must give bool", "s)"),
    ("size([1, 'a']) == 2", "of one type", "[1, 'a']) == 2"),
    ("size([?1]) == 1", "must be optional", "1]) == 1"),
    ("self.every > duration('1d')", "not a duration", "'1d')"),
    ("self.since > timestamp('2030-01-31')", "not a time", "'2030-01-31')"),
    ("'%d %d'.format([1]) == ''", "2 clauses for 1 value", "'%d %d'.format([1]) == ''"),
    ("'%d'.format(['a']) == ''", "cannot format", "'%d'.format(['a']) == ''"),
    ("'%d'.format([self.every]) == ''", "cannot format", "'%d'.format([self.every]) == ''"),
    ("self.port", "must give bool, not dyn", "self.port"),
]
