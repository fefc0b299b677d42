// Loads a bundle and serves its invocations, one at a time, as Lambda's runtime does.
import process from 'node:process';

const [file, name] = process.env._HANDLER.split('.');
const handler = (await import(`${process.env.LAMBDA_TASK_ROOT}/${file}.mjs`))[name];

process.on('message', async ({ event, timeoutMs }) => {
  const deadline = Date.now() + timeoutMs;
  const context = {
    functionName: name,
    awsRequestId: 'request',
    getRemainingTimeInMillis: () => deadline - Date.now(),
  };
  try {
    process.send({ result: await handler(event, context) });
  } catch (error) {
    process.send({ error: { errorType: error.name, errorMessage: error.message } });
  }
});
process.send('ready');
