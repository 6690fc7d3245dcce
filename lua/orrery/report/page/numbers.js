// Reading, searching and showing numbers.
"use strict";

/** The lists of numbers in the page's data elements of one class, each parsed when it is first asked for. */
class Store {
  constructor(className) {
    this.elements = document.querySelectorAll("script." + className);
    this.length = this.elements.length;
    this.parsed = [];
  }

  get(index) {
    return (this.parsed[index] ??= Float64Array.from(this.elements[index].text.match(/\S+/g) ?? [], Number));
  }
}

/** The index of the last of some ascending times that is not after `time`, or 0. */
function indexAt(times, time) {
  let low = 0, high = times.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The greatest of 1, 2, 5, 10, 20... (or 0.5, 0.2...) that is not above a positive number. */
function roundDown(number) {
  const decade = 10 ** Math.floor(Math.log10(number));
  return Number((decade * ([5, 2].find((digit) => digit * decade <= number) ?? 1)).toPrecision(1));
}

function format(number, digits = 4) {
  const rounded = Number(number.toPrecision(digits)), size = Math.abs(rounded);
  return size >= 1e6 || (size > 0 && size < 1e-4) ? rounded.toExponential().replace("+", "") : String(rounded);
}

/** A new element. Strings among its children stay text. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const byId = (id) => document.getElementById(id);
