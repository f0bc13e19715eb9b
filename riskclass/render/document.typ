// Sets the blocks of document.py. Strings from the JSON are only ever shown, never evaluated.
#let doc = json("document.json")
#let (ink, muted, rule, accent, warning) = ("#1d2530", "#5d6875", "#d3d9df", "#1f4e79", "#b3261e").map(rgb)

#let watermark = if doc.imprint.watermark != none {
  box(stroke: 0.7pt + warning, radius: 2pt, inset: (x: 4pt, y: 3pt), text(
    7pt, warning, weight: "bold", tracking: 0.4pt, doc.imprint.watermark,
  ))
}

#set document(title: doc.title + " · " + doc.subtitle)
#set text(font: "DejaVu Sans", size: 8.5pt, fill: ink, lang: doc.imprint.language)
#set par(leading: 0.62em, spacing: 1em)
#set list(indent: 2pt, spacing: 0.8em, marker: text(muted)[•])
#set page(
  paper: "a4",
  margin: (x: 15mm, top: 17mm, bottom: 23mm),
  header: context grid(
    columns: (1fr, auto), align: horizon, column-gutter: 4mm,
    if here().page() > 1 { text(7pt, muted)[#strong(doc.title) · #doc.subtitle] },
    watermark,
  ),
  footer-descent: 3mm,
  footer: context {
    set text(6pt, muted)
    set par(leading: 0.5em)
    show regex("https://[^\\s,;)]*\\w"): address => link(address.text, address)
    grid(
      columns: (1fr, auto), column-gutter: 6mm, inset: (top: 4pt),
      grid.hline(stroke: 0.4pt + rule),
      doc.imprint.lines.join("\n"),
      text(7pt, counter(page).display("1 / 1", both: true)),
    )
  },
)
#show heading.where(level: 1): set text(11.5pt, accent)
#show heading.where(level: 2): set text(9pt)
#show heading: set block(above: 16pt, below: 8pt)

#let caption(words) = if words != "" { block(above: 6pt, text(7pt, muted, words)) }
#let led(part) = if type(part) == str { part } else {
  if part.lead != "" { strong(part.lead) + " " }
  part.text
}

#let styled(cell) = text(
  weight: if cell.bold { "bold" } else { "regular" },
  fill: if cell.fill != none { rgb(cell.ink) } else if cell.muted { muted } else { ink },
  cell.text,
)

#let strip-height = 5.5pt
// A bulletin can hold tens of thousands of boxes, so those of a colour are the dashes of one curve.
#let strip(part) = box(width: part.width * 1pt, height: strip-height, {
  let (dash, y) = (part.dash.map(it => it * 1pt), strip-height / 2)
  for (fill, runs) in part.bars {
    let lines = for (start, end) in runs { (curve.move((start * 1pt, y)), curve.line((end * 1pt, y))) }
    place(curve(stroke: (paint: rgb(fill), thickness: 9pt, dash: dash), ..lines))
  }
  for (words, start, space, colour) in part.labels {
    place(left + horizon, dx: start * 1pt, text(part.size * 1pt, rgb(colour), spacing: space * 1pt, words))
  }
})

#let cell(part, show-text: styled) = {
  if type(part) == str { part } else if part.kind == "Strip" { strip(part) } else if part.fill == none {
    table.cell(colspan: part.span, show-text(part))
  } else {
    table.cell(
      colspan: part.span, fill: rgb(part.fill), align: center + horizon, stroke: 0.8pt + white, styled(part),
    )
  }
}

#let title-size = 0.88
#let head(part) = {
  let titled(words) = text(title-size * 1em, muted, weight: "bold", words)
  if type(part) == str { titled(part) } else { cell(part, show-text: it => titled(it.text)) }
}

// Typst sets a cell three times to size its column and its row. Where no text needs to wrap, both are known.
#let tracks(part, count, size, inset, room) = {
  let shares = if part.widths == () { (0,) * count } else { part.widths }
  if part.widest != none {
    let needs = part.widest.map(it => {
      calc.max(it.title * title-size * size, it.text * size, it.strip * 1mm) + 2 * inset.x
    })
    let spare = room - shares.zip(needs).map(((share, need)) => if share == 0 { need } else { 0pt }).sum()
    if spare >= 0pt and shares.zip(needs).all(((share, need)) => share == 0 or spare * share / shares.sum() >= need) {
      let line = calc.max(0.76 * size, if part.widest.any(it => it.strip > 0) { strip-height } else { 0pt })
      return (
        columns: shares.zip(needs).map(((share, need)) => if share == 0 { need } else { share * 1fr }),
        rows: (auto,) * calc.quo(part.header.len(), count) + (line + 2 * inset.y,),
      )
    }
  }
  (columns: shares.map(it => if it == 0 { auto } else { it * 1fr }))
}

#let tabulate(part) = {
  let count = if part.align != "" { part.align.len() } else {
    part.header.map(it => if type(it) == str { 1 } else { it.at("span", default: 1) }).sum()
  }
  let letters = if part.align != "" { part.align } else { "l" + "r" * (count - 1) }
  let (size, inset) = if part.small { (6.8pt, (x: 3pt, y: 3pt)) } else { (7.8pt, (x: 4.5pt, y: 3.8pt)) }
  let cells = part.rows.flatten().map(cell)
  set text(size)
  set par(leading: 0.45em)
  block(above: 9pt, below: 11pt, {
    layout(room => table(
      ..tracks(part, count, size, inset, room.width),
      align: letters.clusters().map(it => (l: left, c: center, r: right).at(it) + horizon),
      inset: inset,
      stroke: (x: none, top: none, bottom: 0.35pt + rule),
      ..if part.header != () { (table.header(..part.header.map(head), table.hline(stroke: 0.7pt + muted)),) },
      ..cells,
    ))
    caption(part.caption)
  })
}

#let picture(part) = block(breakable: false, width: 100%, above: 9pt, below: 11pt, {
  layout(room => align(center, image(
    part.data, width: if part.width == none { 100% } else { calc.min(part.width * 1mm, room.width) },
  )))
  caption(part.caption)
})

#let callout(part) = block(
  width: 100%, inset: (x: 9pt, y: 7pt), breakable: false,
  fill: rgb(part.colour).lighten(90%), stroke: (left: 3pt + rgb(part.colour)),
  led(part),
)

#let set-blocks(blocks) = for (at, part) in blocks.enumerate() {
  let kind = part.kind
  if kind == "Heading" { heading(level: part.level, part.text) }
  else if kind == "Paragraph" {
    // What introduces a table stays on its page.
    let introduces = blocks.at(at + 1, default: part).kind == "Table"
    block(sticky: introduces, par(if part.small { text(7pt, muted, led(part)) } else { led(part) }))
  }
  else if kind == "Bullets" { list(tight: false, ..part.items.map(led)) }
  else if kind == "Callout" { callout(part) }
  else if kind == "Table" { tabulate(part) }
  else if kind == "Picture" { picture(part) }
  else if kind == "Together" { block(breakable: false, width: 100%, above: 16pt, set-blocks(part.blocks)) }
  else if kind == "Landscape" { page(flipped: true, set-blocks(part.blocks)) }
  else if kind == "PageBreak" { pagebreak(weak: true) }
  else if kind == "SideBySide" {
    let shares = if part.widths == () { part.columns.map(_ => 1) } else { part.widths }
    grid(columns: shares.map(it => it * 1fr), column-gutter: 6mm, ..part.columns.map(set-blocks))
  }
}

#block(below: 8pt, text(19pt, weight: "bold", doc.title))
#block(below: 8pt, text(11pt, muted, doc.subtitle))
#block(below: 10pt, line(length: 100%, stroke: 1.2pt + accent))
#set-blocks(doc.blocks)
