exports.handle = (request) => ({ status: 200, body: `Hello, ${request.client}` });
