// `dotnet test` prints in the language of the system. This puts the lines that its reader needs into English.

/** Each text lists its words in the order of the English ones below, with bars between them. */
interface Language {
  statuses: string
  counts: string
  headings: string
  aborted: RegExp
}

const STATUSES = ['Passed', 'Failed', 'Skipped']
const COUNTS = ['Total tests', '     Passed', '     Failed', '    Skipped']
const HEADINGS = ['Test Run Failed.', '  Error Message:', '  Stack Trace:']

const LANGUAGES: Language[] = [
  {
    statuses: 'Úspěšné|Neúspěšné|Přeskočeno',
    counts: 'Celkový počet testů|Úspěšné|Neúspěšné|Přeskočené',
    headings: 'Testovací běh nebyl úspěšný|Chybová zpráva|Trasování zásobníku',
    aborted: /běh se přerušil/,
  },
  {
    statuses: 'Bestanden|Fehler|Übersprungen',
    counts: 'Gesamtzahl Tests|Bestanden|Nicht bestanden|Übersprungen',
    headings: 'Fehler beim Testlauf|Fehlermeldung|Stapelverfolgung',
    aborted: /Testlauf .*abgebrochen/,
  },
  {
    statuses: 'Correctas|Con error|Omitidas',
    counts: 'Pruebas totales|Correcto|Incorrecto|Omitido',
    headings: 'No se pudo ejecutar la serie de pruebas|Mensaje de error|Seguimiento de la pila',
    aborted: /de pruebas .*anulad/,
  },
  {
    statuses: 'Réussi|Échoué|Ignoré',
    counts: 'Nombre total de tests|Réussi(s)|Non réussi(s)|Ignoré(s)',
    headings: "Échec de la série de tests|Message d'erreur|Arborescence des appels de procédure",
    aborted: /tests abandonnée|pas pu procéder à la série/,
  },
  {
    statuses: 'Superato|Non superato|Ignorato',
    counts: 'Totale test|Superati|Non superati|Ignorati',
    headings: "L'esecuzione dei test non è riuscita|Messaggio di errore|Analisi dello stack",
    aborted: /test interrotta/,
  },
  {
    statuses: '成功|失敗|スキップ',
    counts: 'テストの合計数|成功|失敗|スキップ',
    headings: 'テストの実行に失敗しました|エラー メッセージ|スタック トレース',
    aborted: /中止されました/,
  },
  {
    statuses: '통과|실패|건너뜀',
    counts: '총 테스트 수|통과|실패|건너뜀',
    headings: '테스트 실행이 실패했습니다|오류 메시지|스택 추적',
    aborted: /중단되었습니다/,
  },
  {
    statuses: 'Powodzenie|Niepowodzenie|Pominięto',
    counts: 'Łączna liczba testów|Zakończone pomyślnie|Zakończone niepowodzeniem|Pominięte',
    headings: 'Przebieg testu nie powiódł się|Komunikat o błędzie|Ślad stosu',
    aborted: /został przerwany/,
  },
  {
    statuses: 'Aprovado|Com falha|Ignorado',
    counts: 'Total de testes|Aprovados|Com falha|Ignorados',
    headings: 'Falha na Execução de Teste|Mensagem de erro|Rastreamento de pilha',
    aborted: /Teste A(?:nulada|bortada)/,
  },
  {
    statuses: 'Пройден|Не пройден|Пропущен',
    counts: 'Всего тестов|Пройдено|Не пройдено|Пропущено',
    headings: 'Сбой тестового запуска|Сообщение об ошибке|Трассировка стека',
    aborted: /запуск прерван/,
  },
  {
    statuses: 'Başarılı|Başarısız|Atlandı',
    counts: 'Toplam test sayısı|Geçti|Başarısız|Atlandı',
    headings: 'Test Çalıştırması Başarısız|Hata İletisi|Yığın İzleme',
    aborted: /[Dd]urduruldu/,
  },
  {
    statuses: '已通过|失败|已跳过',
    counts: '测试总数|通过数|失败数|跳过数',
    headings: '测试运行失败|错误消息|堆栈跟踪',
    aborted: /已中止/,
  },
  {
    statuses: '已通過|失敗|已跳過',
    counts: '測試數總計|通過|失敗|跳過',
    headings: '測試回合失敗|錯誤訊息|堆疊追蹤',
    aborted: /已中止/,
  },
]

/** In every language it gives the failed, passed and skipped tests, in that order. */
const SUMMARY = /^ *(\p{L}[\p{L} ]*)!\D+(\d+)\D+(\d+)\D+(\d+)\D+\d/u
const COUNT = /^ *(\p{L}[\p{L} ()]*)\u00A0?: (\d+)$/u
const HEADING = /^ *(\p{L}[\p{L} '-]*)\u00A0?[:.。]$/u

const inEnglish = (words: string, english: string[], word = ''): string | undefined =>
  english[words.split('|').indexOf(word)]

const closesRun = (line: string, { statuses, counts }: Language): boolean =>
  inEnglish(statuses, STATUSES, SUMMARY.exec(line)?.[1]) !== undefined ||
  inEnglish(counts, COUNTS, COUNT.exec(line)?.[1]) === COUNTS[0]

function translated(line: string, { statuses, counts, headings, aborted }: Language): string {
  const [, result, failed, passed, skipped] = SUMMARY.exec(line) ?? []
  const status = inEnglish(statuses, STATUSES, result)
  if (status) return `${status}! - Failed: ${failed}, Passed: ${passed}, Skipped: ${skipped}`

  const [, label, count] = COUNT.exec(line) ?? []
  const counted = inEnglish(counts, COUNTS, label)
  if (counted) return `${counted}: ${count}`

  const heading = inEnglish(headings, HEADINGS, HEADING.exec(line)?.[1])
  if (heading) return heading

  const ofTest = statuses.split('|').find((word) => line.startsWith(`  ${word} `))
  if (ofTest) return line.replace(ofTest, inEnglish(statuses, STATUSES, ofTest)!)
  return /^\S/.test(line) && aborted.test(line) ? 'Test Run Aborted.' : line
}

/** Only a summary tells the language, so that what a test prints in an English run stays as it is. */
export function dotnetInEnglish(lines: readonly string[]): readonly string[] {
  const closing = lines.filter((line) => SUMMARY.test(line) || COUNT.test(line))
  const languages = LANGUAGES.filter((language) => closing.some((line) => closesRun(line, language)))
  // Some languages share a word.
  return languages.reduce((all, language) => all.map((line) => translated(line, language)), lines)
}
