const counts = new Map();

exports.allow = (client) => {
  counts.set(client, (counts.get(client) ?? 0) + 1);
  return counts.get(client) <= 100;
};
