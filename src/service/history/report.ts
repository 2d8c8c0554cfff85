import { pricerOf } from '../../export/prices.ts'
import { buildReport, type Report } from '../../export/report.ts'
import type { Ledger } from '../ledger.ts'
import { scanTasks, type TaskSelection, type Watch } from './scan.ts'

export const reportOn = (ledger: Ledger, selection: TaskSelection, watch?: Watch): Promise<Report> =>
  buildReport(scanTasks(ledger, selection, watch), pricerOf(ledger.config.cost.priceTable))
