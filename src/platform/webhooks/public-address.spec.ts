import { BlockList } from 'node:net';
import fc from 'fast-check';
import { isPublicAddress } from './public-address.js';

const PRIVATE_RANGES = [
  ['0.0.0.0', 8],
  ['10.0.0.0', 8],
  ['100.64.0.0', 10],
  ['127.0.0.0', 8],
  ['169.254.0.0', 16],
  ['172.16.0.0', 12],
  ['192.168.0.0', 16],
  ['198.18.0.0', 15],
  ['224.0.0.0', 3],
] as const;

it('refuses every private IPv4 address, however IPv6 wraps it', async () => {
  const model = new BlockList();
  for (const [network, bits] of PRIVATE_RANGES) model.addSubnet(network, bits);
  const privateAddress = fc.ipV4().filter((address) => model.check(address));
  const forms = (address: string) => {
    const hex = Buffer.from(address.split('.').map(Number)).toString('hex').replace(/.{4}/, '$&:');
    return [address, `::ffff:${address}`, `::ffff:${hex}`, `::${hex}`, `64:ff9b::${hex}`, `2002:${hex}::1`];
  };
  await fc.assert(
    fc.property(privateAddress, (address) => expect(forms(address).filter(isPublicAddress)).toEqual([])),
    { seed: 1, numRuns: 500 },
  );
});

it.each([
  ...PRIVATE_RANGES.map(([network]) => network),
  ...[
    '255.255.255.255',
    '::',
    '::1',
    'fe80::1%eth0',
    'fc00::1',
    'fd12::1',
    'ff02::1',
    '2001:db8::1',
    '2001::1',
  ],
  ...['0x7f.1', '2130706433', 'localhost', ''],
])('refuses %j', (address) => expect(isPublicAddress(address)).toBe(false));

it.each(['11.0.0.1', '172.15.255.255', '172.32.0.0', '100.128.0.0', '::ffff:11.0.0.1', '2a00::1'])(
  'accepts %s',
  (address) => expect(isPublicAddress(address)).toBe(true),
);
