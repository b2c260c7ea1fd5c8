const assert = require('node:assert');
const test = require('node:test');
const { handle } = require('../src/app');

test('greets the client', () => {
  assert.deepStrictEqual(handle({ client: 'shop' }), { status: 200, body: 'Hello, shop' });
});
