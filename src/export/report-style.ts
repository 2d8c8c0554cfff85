export const REPORT_STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1b2230; --soft: #5d6778; --line: #e3e6ec;
  --passed: #1f8a70; --failed: #c8412f; --inconclusive: #efb441; --not-run: #c3c9d4; --tokens: #4c6fd6 }
@media (prefers-color-scheme: dark) { :root { --page: #12151b; --card: #1b2029; --ink: #e8ebf1; --soft: #9ca6b7; --line: #2c3340;
  --passed: #35ab8e; --failed: #dd5d4b; --inconclusive: #f0c266; --not-run: #4d5668; --tokens: #7391ea } }
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif }
main { max-width: 1080px; margin: auto; padding: 40px 20px; display: grid; gap: 16px }
main > *, .pair > * { min-width: 0 }
h1 { margin: 0; font-size: 28px; letter-spacing: -.02em }
h2 { margin: 0 0 12px; font-size: 15px }
p { margin: 0 }
header p, footer, .note, .figure span, .figure small { color: var(--soft) }
header .bar { height: 14px; margin: 16px 0 8px }
footer, .note { font-size: 13px }
.note { margin-top: 10px }
section, .figure { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 18px 20px; break-inside: avoid }
.figure { padding: 16px }
.figures, .pair { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(160px, 1fr)) }
.pair { grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)) }
.figure > * { display: block; font-size: 13px }
.figure b { font-size: 24px; line-height: 1.3; letter-spacing: -.02em; overflow-wrap: anywhere }
${['passed', 'failed', 'inconclusive', 'not-run', 'tokens'].map((name) => `.${name} { background: var(--${name}); fill: var(--${name}) }`).join('\n')}
.bar { display: flex; gap: 2px; height: 8px; min-width: 96px; border-radius: 4px; overflow: hidden }
.bar i, .legend i, .ranked i { print-color-adjust: exact }
.legend { display: flex; flex-wrap: wrap; gap: 4px 16px; font-size: 13px; color: var(--soft) }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 2px }
svg { display: block; width: 100% }
svg line { stroke: var(--line) }
svg rect { stroke: var(--card) }
svg text { fill: var(--soft); font-size: 11px }
.ranked { display: grid; gap: 10px; margin: 0; padding: 0; list-style: none; font-size: 14px }
.ranked li { display: grid; grid-template-columns: 1fr auto; gap: 2px 12px }
.ranked i { grid-column: 1 / -1; height: 6px; border-radius: 3px }
.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 8px 0 8px 12px; text-align: right; white-space: nowrap }
thead th { color: var(--soft); font-size: 12px; font-weight: 500 }
tbody tr { border-top: 1px solid var(--line) }
th:first-child { padding-left: 0; text-align: left }
tbody th { font-weight: 500 }
.groups tbody th { width: 26%; min-width: 130px; white-space: normal; overflow-wrap: anywhere }
`
