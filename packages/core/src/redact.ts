const SECRET_PARAMETER = /([?&][\w-]{0,20}(?:password|secret|token|api[-_]?key)=)[^\s&#"'\\]+/gi;

/** Takes the user name and password, and parameters such as `?password=`, out of every URL in the text. */
export function redact(text: string): string {
  return text.includes('://') ? text.replace(/:\/\/[^\s/]+@/g, '://***@').replace(SECRET_PARAMETER, '$1***') : text;
}
