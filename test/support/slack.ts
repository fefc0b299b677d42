import { listen } from './http.js';

/** A Slack webhook on loopback. Set `status` to take it down. */
export async function slackWebhook() {
  const slack = { status: 200, messages: [] as string[] };
  const server = await listen((_, body, response) => {
    if (slack.status === 200 && body.length === 0) return response.writeHead(400).end('invalid_payload');
    if (slack.status === 200) slack.messages.push(body.toString());
    response.writeHead(slack.status).end('ok');
  });
  return Object.assign(slack, server, {
    about: (text: string) => slack.messages.filter((message) => message.includes(text)),
  });
}
