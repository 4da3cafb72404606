/** Running services with one of the jobs in rowmill/job.js, timed from `submit` to the report. */
export const rowmill = (job, options, name = 'Rowmill') => ({
  name,
  module: './rowmill/services.js',
  options: { job, ...options },
});

/** `rowmill run` with no options, timed from the start of its process to its end. */
export const command = (name, more) => ({ name, module: './rowmill/run.js', ...more });

export const peer = (name, file, target, options) => ({ name, module: `./peers/${file}.js`, target, options });

export const pgloader = (target, options) => ({
  ...peer('pgloader, no step', 'pgloader', target, options),
  needs: 'pgloader',
});
