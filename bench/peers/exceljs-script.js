// csv-parse, the step's reshaping, and exceljs's streaming writer with its defaults. It survives no crash.
import ExcelJS from 'exceljs';
import { csvColumns } from './readers.js';

export default function start({ shape }) {
  async function run(file) {
    const workbook = new ExcelJS.stream.xlsx.WorkbookWriter({ filename: 'out.xlsx' });
    const sheet = workbook.addWorksheet('Sheet1');
    sheet.addRow(shape.columns.map(({ name }) => name)).commit();
    for await (const rows of csvColumns(file)) {
      for (const row of rows) sheet.addRow(Object.values(shape.reshape(row))).commit();
    }
    await workbook.commit();
  }
  return { run };
}
