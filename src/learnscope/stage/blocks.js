// Shows blocks of text. Only typeset cards go in as markup.

/** @typedef {{style: string, title: string, rows: string[][]}} Block */

/**
 * @param {string} tag
 * @param {...(string | Node)} children
 */
function made(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** @param {Block} block */
function contentOf({ style, rows }) {
  if (style === "table" || style === "grid") {
    const cell = (text, row, column) => made(column === 0 || (style === "grid" && row === 0) ? "th" : "td", text);
    return [made("table", ...rows.map((cells, row) => made("tr", ...cells.map((text, i) => cell(text, row, i)))))];
  }
  if (style === "bars") {
    return rows.map(([label, share, count]) => {
      const bar = made("i");
      bar.style.width = `${100 * Number(share)}%`;
      return made("p", made("span", label), made("span", bar), made("span", count));
    });
  }
  if (style === "markup") return [Object.assign(made("div"), { innerHTML: rows[0][0] })];
  if (style === "code" || style === "clipping") return [made("pre", rows.map((cells) => cells.join("\t")).join("\n"))];
  if (style === "phases") return rows.map(([name, stage]) => Object.assign(made("p", name), { className: stage }));
  if (style === "figure") {
    const figure = made("p", rows[0][0]);
    figure.style.setProperty("--length", rows[0][0].length); // a long one gets smaller type
    return [figure];
  }
  return rows.map(([line]) => made("p", line.replaceAll(" %", "\u00a0%")));
}

/**
 * @param {HTMLElement} element
 * @param {Block[]} blocks
 */
export function showBlocks(element, blocks) {
  element.replaceChildren(
    ...blocks.map((block) => {
      const section = made("section", ...(block.title ? [made("h2", block.title)] : []), ...contentOf(block));
      section.className = `block-${block.style}`;
      return section;
    }),
  );
  for (const part of element.querySelectorAll(".block-grid, .step-card, pre")) {
    if (part.scrollWidth > part.clientWidth + 1) part.tabIndex = 0; // so that keys can scroll it
  }
}
