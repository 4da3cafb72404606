import { RecordError } from './errors.ts';
import { quote } from './wording.ts';

const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i;
const MAX_CHARACTERS = 1000;

/** A value of `total` as the text of a number. Undefined for a value that is missing, which adds nothing. */
export function toAmount(name: string, value: unknown): string | undefined {
  if (value === null || value === '') return undefined;
  const text = typeof value === 'object' ? '' : String(value).trim();
  if (text.length <= MAX_CHARACTERS && DECIMAL.test(text)) return text;
  throw new RecordError(
    'INVALID_VALUE',
    `The total "${name}" takes a number, or text such as '12.50', but the value is ${quote(value)}.`,
  );
}

/** An exact sum, with as many decimals as the amount that has the most. */
export class Sum {
  #units = 0n;
  #scale = 0;

  /** Takes what `toAmount` gives. */
  add(amount: string): void {
    const [, sign, whole, fraction = '', exponent = 0] = DECIMAL.exec(amount) as RegExpExecArray;
    const scale = fraction.length - Number(exponent);
    const units = BigInt(`${sign}${whole}${fraction}`);
    if (scale > this.#scale) {
      this.#units *= 10n ** BigInt(scale - this.#scale);
      this.#scale = scale;
    }
    this.#units += scale === this.#scale ? units : units * 10n ** BigInt(this.#scale - scale);
  }

  toString(): string {
    const digits = (this.#units < 0n ? -this.#units : this.#units).toString().padStart(this.#scale + 1, '0');
    const point = digits.length - this.#scale;
    return (this.#units < 0n ? '-' : '') + digits.slice(0, point) + (this.#scale > 0 ? `.${digits.slice(point)}` : '');
  }
}
