import type { SheetCell } from './decoder.ts';
import { type NumberStyle, showId } from './styles.ts';

/** Excel shows and means this many digits. Any more in a fraction are left over from binary arithmetic. */
const EXCEL_DIGITS = 15;
const DAY = 86_400_000;
const LAST_DAY = Date.UTC(9999, 11, 31);
/** A number formatted as a time is read as a duration below this value, and as a date and time above. */
const MAX_SUMMED_DAYS = 366;

/** A numeric cell: a number, or text for dates (ISO), times, and ids that a number would change. */
export function readNumber(written: string, style: NumberStyle, from1904: boolean): SheetCell {
  const value = Number(written);
  if (written === '' || !Number.isFinite(value)) return written;
  const isLong = written.length > EXCEL_DIGITS;
  const number = !isLong ? value : /^-?\d+$/.test(written) ? written : Number(value.toPrecision(EXCEL_DIGITS));
  if (style === 'plain') return number;
  if (style === 'percent') return typeof number === 'number' ? { number, isPercent: true } : number;
  if (value < 0) return number;
  if (Array.isArray(style)) {
    const shown = /^\d+$/.test(String(number)) ? showId(String(number), style) : undefined;
    return shown === undefined ? number : /^\d+$/.test(shown) ? shown : { number, shown };
  }
  if (style === 'duration' || (style === 'clock' && value < MAX_SUMMED_DAYS)) return duration(value) ?? number;
  // Excel counts a 29 February 1900 that never was.
  const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, value < 61 ? 31 : 30);
  return instant(epoch + Math.round(value * DAY), style) ?? number;
}

const ISO_CELL = /^(\d{4}-\d\d-\d\d)?T?(\d\d:\d\d:\d\d)(\.\d+)?(Z|[+-]\d\d:\d\d)?$/;

/** A date cell of a strict workbook. It is ISO text, but has the same leftovers of binary arithmetic as a number. */
export function readIsoDate(written: string, style: NumberStyle): string {
  const [, day, time, fraction = 0, zone = ''] = ISO_CELL.exec(written) ?? [];
  const millis = Date.parse(`${day ?? '1970-01-01'}T${time}Z`) + Math.round(Number(fraction) * 1000);
  if (Number.isNaN(millis)) return written;
  const iso = instant(millis, day ? style : 'clock') ?? written;
  const isTimeOnly = !day || (style === 'clock' && day.startsWith('1899-12-3'));
  return isTimeOnly ? iso.slice(11) : iso + (iso.includes('T') ? zone : '');
}

function duration(days: number): string | undefined {
  const millis = Math.round(days * DAY);
  if (millis > LAST_DAY) return undefined;
  const hours = String(Math.floor(millis / 3_600_000)).padStart(2, '0');
  return hours + new Date(millis).toISOString().slice(13, -1).replace('.000', '');
}

function instant(millis: number, style: NumberStyle): string | undefined {
  if (millis >= LAST_DAY + DAY) return undefined;
  const iso = new Date(millis).toISOString().slice(0, -1).replace('.000', '');
  return style === 'date' ? iso.replace(/T00:00:00$/, '') : iso;
}
