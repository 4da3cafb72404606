import { JobError, RecordError, RetryLater } from '@rowmill/core';

export interface SmtpError extends Error {
  code?: string;
  command?: string;
  responseCode?: number;
  response?: string;
  recipient?: string;
  rejectedErrors?: SmtpError[];
}

const AUTHENTICATION_REQUIRED = 530;
const LOST_CONNECTION = ['ECONNECTION', 'ESOCKET', 'ETIMEDOUT', 'EDNS', 'EPROXY'];
const CUT_OFF_HANDSHAKE = /closed unexpectedly|socket disconnected|ECONNRESET/;
const WRONG_SETTING = ['EAUTH', 'ENOAUTH', 'EOAUTH2', 'ETLS', 'EREQUIRETLS', 'EPROTOCOL', 'ECONFIG'];
/** Exchange refuses a sender only once it has the whole message. */
const MAY_NOT_SEND_AS = /\b5\.7\.60\b|SendAsDenied/;

export function isTemporary({ responseCode = 0 }: SmtpError): boolean {
  return responseCode >= 400 && responseCode < 500;
}

/**
 * Whose trouble an error is, by its code alone. `ownSender` is true if the message named its sender.
 * None of these has a `cause`: nodemailer's errors carry addresses and settings, which must stay out of logs.
 */
export function toTrouble(error: SmtpError, ownSender: boolean): Error {
  const { code = '', command, message, response = message } = error;
  // A server's answer is part of the message, and may repeat an address such as certificates@example.com.
  const isTlsFault = !error.responseCode && ('library' in error || /certificate/i.test(message));
  const isCutOff = LOST_CONNECTION.includes(code) || (code === 'ETLS' && CUT_OFF_HANDSHAKE.test(message));
  if (
    error.responseCode &&
    !isTemporary(error) &&
    message.includes('STARTTLS') &&
    /^(STARTTLS|EHLO)$/.test(`${command}`)
  ) {
    return new JobError(
      `The mail server does not take STARTTLS (${response}), so nothing was sent. Use its TLS port with smtps:// in ` +
        'SMTP_URL, or add ?requireTLS=false to send the password and the mail unencrypted.',
    );
  }
  if (isTemporary(error) || (isCutOff && !isTlsFault)) {
    return new RetryLater(`The mail server is not taking mail now: ${message}`);
  }
  if (WRONG_SETTING.includes(code) || isTlsFault || error.responseCode === AUTHENTICATION_REQUIRED) {
    return new JobError(`Cannot use the mail server. Check SMTP_URL. ${message}`);
  }
  const isOfSender = (command === 'MAIL FROM' && code === 'EENVELOPE') || MAY_NOT_SEND_AS.test(response);
  if (isOfSender && !ownSender) return senderRefused(error, ownSender);
  if (code !== 'EENVELOPE' && code !== 'EMESSAGE') return error;
  const refused = error.recipient ?? error.rejectedErrors?.map(({ recipient }) => recipient).join(', ');
  return new RecordError('MAIL:REFUSED', `The mail server refused ${refused ?? 'the message'}: ${response}`);
}

export function senderRefused({ response }: SmtpError, ownSender: boolean): JobError {
  const setting = ownSender ? `the message's "from"` : 'MAIL_FROM';
  return new JobError(`The mail server refused the sender. Check ${setting}, and the user in SMTP_URL. ${response}`);
}
