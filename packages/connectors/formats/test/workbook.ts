import { strToU8, zipSync } from 'fflate';

const RELATION = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const FORMATS = { date: 14, datetime: 22, time: 21, custom: 164, padded: 165, money: 166 };

const relations = (list) =>
  `<Relationships>${list.map(([type, target], n) => `<Relationship Id="r${n}" Type="${RELATION}/${type}" Target="${target}"/>`).join('')}</Relationships>`;

/**
 * Writes an .xlsx file from `{ sheetName: rows }`. A cell is text, a number, `[format, storedNumber]`, or
 * `{ type, xml, format? }` for anything else. A format is a name from `FORMATS`, or a code such as `h:mm`. A sheet whose
 * name starts with a dot is hidden, and the others have `state`.
 */
export function workbook(sheets, { from1904 = false, fullCalcOnLoad = false, state = 'visible' } = {}) {
  const texts = [];
  const formats = Object.keys(FORMATS);
  const style = (format) => (format ? ` s="${formats.indexOf(format) + 1 || formats.push(format)}"` : '');
  const idOf = (format, at) => FORMATS[format] ?? 200 + at;
  function cell(value, place) {
    if (value === null) return '';
    if (typeof value === 'string') return `<c r="${place}" t="s"><v>${texts.push(value) - 1}</v></c>`;
    if (Array.isArray(value)) return `<c r="${place}"${style(value[0])}><v>${value[1]}</v></c>`;
    return value.xml
      ? `<c r="${place}" t="${value.type}"${style(value.format)}>${value.xml}</c>`
      : `<c r="${place}"><v>${value}</v></c>`;
  }
  const row = (cells, n) =>
    `<row r="${n + 1}">${cells.map((value, at) => cell(value, String.fromCharCode(65 + at) + (n + 1))).join('')}</row>`;
  const names = Object.keys(sheets);
  const parts = {
    ...Object.fromEntries(
      names.map((name, n) => [
        `xl/worksheets/${n}.xml`,
        `<worksheet><sheetData>${sheets[name].map(row).join('')}</sheetData></worksheet>`,
      ]),
    ),
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/_rels/workbook.xml.rels': relations([
      ...names.map((_, n) => ['worksheet', `worksheets/${n}.xml`]),
      ['styles', '/xl/styles.xml'],
      ['sharedStrings', 'sharedStrings.xml'],
    ]),
    'xl/workbook.xml': `<workbook xmlns:r="${RELATION}"><workbookPr date1904="${from1904}"/><sheets>${names
      .map((name, n) => `<sheet name="${name}" state="${name.startsWith('.') ? 'hidden' : state}" r:id="r${n}"/>`)
      .join('')}</sheets><calcPr fullCalcOnLoad="${Number(fullCalcOnLoad)}"/></workbook>`,
    'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-407]d\\. mmmm yyyy"/>
      <numFmt numFmtId="165" formatCode="00000"/><numFmt numFmtId="166" formatCode="[Red]0.00 &quot;days&quot;"/>
      ${formats.map((code, at) => `<numFmt numFmtId="${200 + at}" formatCode='${code.replaceAll('<', '&lt;')}'/>`).join('')}</numFmts>
      <cellXfs>${[0, ...formats.map(idOf)].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`,
    'xl/sharedStrings.xml': `<sst>${texts.map((text) => `<si><t>${text}</t></si>`).join('')}</sst>`,
  };
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)]))));
}
