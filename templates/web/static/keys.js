// The arrow keys follow the links that step through a game. Everything else works without this.
const relations = { ArrowLeft: "prev", ArrowRight: "next" };

addEventListener("keydown", (event) => {
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const link = document.querySelector(`.steps a[rel="${relations[event.key]}"]`);
  // In a wide table, the keys scroll.
  if (link && !modified && !event.target.closest(".scrolls")) {
    event.preventDefault();
    link.click();
  }
});

document.querySelector(".hint")?.removeAttribute("hidden");
