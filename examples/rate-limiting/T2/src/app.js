const { allow } = require('./limit');

exports.handle = (request) =>
  allow(request.client, Date.now())
    ? { status: 200, body: `Hello, ${request.client}` }
    : { status: 429, body: 'Too many requests' };
