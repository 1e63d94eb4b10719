/** The page's policy allows this sheet by its hash, and no `style` attribute. */
export const STYLE = `
:root{color-scheme:light dark;--page:#f5f6f8;--card:#fff;--ink:#1a2029;--soft:#5c6675;--rule:#e2e5ea;--lane:#f2f4f7;
--calm:#8fa3c0;--red:#c8202f;--pale:#f3a6ab;--wash:#fef1f2;--on-red:#fff;--amber:#8a5700;--sand:#fdf1d6;
--green:#146c3a;--mint:#e3f5ea;--lanes:150px}
@media(prefers-color-scheme:dark){:root{--page:#0e1116;--card:#171b22;--ink:#e6e9ee;--soft:#99a3b2;--rule:#2a303a;
--lane:#1d222b;--calm:#62799c;--red:#ff6b74;--pale:#8f3c45;--wash:#2a191d;--on-red:#1c0709;--amber:#f0bb54;
--sand:#332812;--green:#62d394;--mint:#14291e}}
*{box-sizing:border-box;margin:0}
body{background:var(--page);color:var(--ink);font:14px/1.45 Inter,system-ui,sans-serif;overflow-wrap:anywhere}
main{max-width:1120px;margin:auto;padding:28px 24px 48px;display:grid;gap:14px;grid-template-columns:minmax(0,1fr)}
code{font:12.5px/1.45 ui-monospace,SFMono-Regular,Menlo,Consolas,"DejaVu Sans Mono",monospace}
h1{font-size:22px;letter-spacing:-.02em}h1 span{font-weight:400;color:var(--soft)}h2{font-size:15px}b{font-weight:600}
header{display:flex;flex-wrap:wrap;gap:6px 20px;align-items:center;justify-content:space-between}
.soft,.note,.legend,.scale,.facts{color:var(--soft);font-size:12.5px}.card>.note{margin-top:10px}
.card{background:var(--card);border:1px solid var(--rule);border-radius:10px;padding:14px 18px}
.chain{border-radius:8px;padding:7px 12px;font-size:13px}.chain b{margin-right:6px}
.intact{background:var(--mint);color:var(--green)}
.broken{background:var(--wash);color:var(--red);border:1px solid;flex-basis:100%}
.tiles{display:flex;flex-wrap:wrap;gap:14px}.tiles>div{flex:1 1 140px}.tiles dt{font-weight:500}
.tiles dt+dd{font-size:28px;font-weight:650;letter-spacing:-.02em;line-height:1.25}
.red dt+dd{color:var(--red)}.amber dt+dd{color:var(--amber)}
.legend{display:flex;flex-wrap:wrap;gap:2px 14px}.legend span{display:flex;gap:5px;align-items:center}
.legend i{width:10px;height:10px;border-radius:2px;background:var(--pale)}.legend .deny{background:var(--red)}
.scale{display:flex;justify-content:space-between;margin-top:8px}.axis{margin-top:4px}
.bars{display:block;width:100%;height:52px;border-bottom:1px solid var(--rule)}
rect.allow{fill:var(--calm)}rect.ask{fill:var(--pale)}rect.deny{fill:var(--red)}
.pair{display:grid;gap:14px;grid-template-columns:repeat(auto-fit,minmax(min(420px,100%),1fr))}
table{width:100%;border-collapse:collapse;margin-top:6px;font-variant-numeric:tabular-nums}
th,td{padding:5px 0 5px 14px;text-align:right;white-space:nowrap;font-weight:400}
th:first-child{padding-left:0;text-align:left;white-space:normal;width:100%}
thead th{color:var(--soft);font-size:12px}tbody tr{border-top:1px solid var(--rule)}
.meter{display:block;width:100%;height:4px;margin-top:2px}
.sessions{display:grid;gap:8px;grid-template-columns:minmax(0,1fr);margin-top:8px}.key{width:18px;height:18px}
.session{padding:0;overflow:hidden}
summary{display:flex;flex-wrap:wrap;gap:4px 12px;padding:10px 18px 10px 36px;cursor:pointer;position:relative}
summary::-webkit-details-marker{display:none}summary:focus-visible{outline-offset:-2px}
summary::before{content:"";position:absolute;left:17px;top:16px;width:6px;height:6px;border:solid var(--soft);
border-width:0 2px 2px 0;rotate:-45deg}[open]>summary::before{rotate:45deg}
[open]>summary{border-bottom:1px solid var(--rule)}.name{flex:auto}.name code{color:var(--soft);margin-left:6px}
.badges{display:flex;flex-wrap:wrap;gap:4px 6px;align-items:center}.badges .soft{margin-left:4px}
.badge{font-size:11.5px;font-weight:600;padding:0 8px;border-radius:9px;border:1px solid transparent;
white-space:nowrap;background:var(--lane);color:var(--soft)}
.badge.deny{background:var(--red);color:var(--on-red)}.badge.ask{background:none;color:var(--red);border-color:var(--red)}
.badge.odd{background:var(--sand);color:var(--amber)}
.heads{display:flex;width:var(--lanes);margin-left:12px;padding-top:6px;font-size:11px;color:var(--soft)}
.heads span{flex:1;text-align:center;white-space:nowrap}
.flow{list-style:none;padding:0 0 8px}.flow li{position:relative;padding:11px 18px 1px calc(var(--lanes) + 24px)}
.step{min-height:34px}.flow .stopped{background:var(--wash);box-shadow:inset 3px 0 var(--red);padding-bottom:10px}
.flow .gap{padding-block:6px 2px;color:var(--soft);font-size:12.5px}.gap b{color:var(--red)}
.lanes{position:absolute;left:12px;top:0;width:var(--lanes);height:100%;
background:linear-gradient(90deg,#0000 calc(50% - 1px),var(--lane) 0 calc(50% + 1px),#0000 0) 0 0/calc(100%/3) 100%}
.lanes svg{overflow:visible}.lanes line,.edge{stroke:var(--calm);stroke-width:2;fill:none;vector-effect:non-scaling-stroke}
.gap line{stroke-dasharray:2 4}.stopped .edge{stroke:var(--red)}
.node{fill:var(--card);stroke:var(--calm);stroke-width:2.5}.stop{fill:var(--red)}
.cross{stroke:var(--on-red);stroke-width:2;stroke-linecap:round}
.query{fill:var(--card);stroke:var(--red);stroke-width:2;stroke-linejoin:round}
text{fill:var(--red);font-size:11px;font-weight:700;text-anchor:middle}
.what{display:flex;gap:16px;justify-content:space-between;align-items:baseline}.facts{flex:none;max-width:40%}
.why{margin-top:3px}.why code{color:var(--soft)}
.stopped .why code{color:var(--red)}.evidence{font-size:12.5px;color:var(--soft)}.evidence b{color:var(--amber)}
@media(max-width:640px){:root{--lanes:90px}main{padding:16px 10px}.card:not(.session){padding:12px}
.flow li{padding-right:10px;padding-left:calc(var(--lanes) + 12px)}.lanes{left:6px}
.heads{margin-left:6px;font-size:9px;letter-spacing:-.03em}.what,.facts{display:block;max-width:none}th,td{padding-left:8px}}
`;
