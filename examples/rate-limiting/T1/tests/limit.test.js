const assert = require('node:assert');
const test = require('node:test');
const { allow } = require('../src/limit');

test('refuses the 101st request', () => {
  for (let n = 0; n < 100; n++) assert.ok(allow('busy', 0));
  assert.ok(!allow('busy', 0));
  assert.ok(allow('quiet', 0));
});
