// Sends chosen or dropped files one at a time, each with its own progress and result.

const uploader = document.querySelector("[data-upload]");
const causes = { 413: "It is too large.", 507: "The server's disk is full. Tell an admin." };
// For a batch, a folder's name is a farm's, and an empty folder is a farm too.
const keepsFolders = uploader && "keepsFolders" in uploader.dataset;
const waiting = [];
let sending = false;

function send({ file, path, item, selection }) {
  return new Promise((resolve) => {
    const body = new FormData();
    body.append("path", path);
    body.append("selection", selection);
    body.append("file", file);
    const request = new XMLHttpRequest();
    request.open("POST", uploader.dataset.upload);
    request.responseType = "document";
    request.setRequestHeader("X-CSRFToken", uploader.dataset.token);
    request.upload.onprogress = ({ loaded, total }) => {
      item.querySelector("progress").value = loaded / total;
    };
    request.onloadend = () => resolve(request);
    request.send(body);
  });
}

function showFailure(item, reason) {
  item.dataset.result = "refused";
  const note = Object.assign(document.createElement("span"), { className: "toned bad" });
  note.textContent = `Not sent. ${reason}`;
  item.querySelector("progress").replaceWith(note);
}

function showResult(item, { response, responseURL, status }) {
  const arrivals = response?.querySelectorAll("li[data-result]") ?? [];
  if (arrivals.length) return item.replaceWith(...arrivals);
  const signedOut = responseURL && !responseURL.endsWith(uploader.dataset.upload);
  const reason = signedOut ? "Sign in again." : response?.querySelector("[data-reason]")?.textContent;
  showFailure(item, reason ?? causes[status] ?? "Try it again.");
}

function showState() {
  const count = (selector) => uploader.querySelectorAll(`.arrivals ${selector}`).length;
  const [left, refused] = [count("progress"), count("[data-result=refused]")];
  const taken = count(":is([data-result=added], [data-result=replaced])");
  uploader.querySelector("[role=status]").textContent =
    `${taken} added${refused ? `, ${refused} refused` : ""}${left ? `, ${left} to go` : ""}`;
  for (const button of document.querySelectorAll("[data-after-uploads]")) button.disabled = left > 0;
}

function listItem(path) {
  const item = uploader.querySelector("template").content.firstElementChild.cloneNode(true);
  item.firstElementChild.textContent = path;
  return uploader.querySelector(".arrivals").appendChild(item);
}

async function upload(files) {
  const selection = Date.now();
  waiting.push(...files.map(({ file, path }) => ({ file, path, selection, item: listItem(path) })));
  if (sending) return;
  sending = true;
  while (waiting.length) {
    showState();
    const next = waiting.shift();
    next.item.parentElement.scrollTop = next.item.offsetTop;
    showResult(next.item, await send(next));
  }
  sending = false;
  const list = uploader.querySelector(".arrivals");
  list.prepend(...list.querySelectorAll("[data-result=refused]"));
  list.scrollTop = 0;
  showState();
  document.body.dispatchEvent(new Event("uploaded"));
}

async function* filesIn(entry, path) {
  try {
    if (entry.isFile) return yield { file: await new Promise((...ends) => entry.file(...ends)), path };
    const reader = entry.createReader();
    // A browser lists a folder a hundred entries at a time.
    const more = () => new Promise((...ends) => reader.readEntries(...ends));
    let batch = await more();
    if (keepsFolders && !batch.length) yield { file: new File([], entry.name), path: `${path}/` };
    for (; batch.length; batch = await more()) {
      for (const child of batch) yield* filesIn(child, path ? `${path}/${child.name}` : child.name);
    }
  } catch {
    showFailure(listItem(path || entry.name), "The browser could not open it.");
  }
}

async function dropped(items) {
  const found = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  // Names are relative to a folder that comes alone, so that next round's folder replaces its files.
  const alone = !keepsFolders && found.length === 1 && found[0].entry?.isDirectory;
  const files = [];
  for (const { entry, file } of found) {
    if (!entry) files.push({ file, path: file.name });
    else for await (const each of filesIn(entry, alone ? "" : entry.name)) files.push(each);
  }
  return files;
}

if (uploader) {
  uploader.addEventListener("change", ({ target }) => {
    const pathOf = (file) => file.webkitRelativePath.replace(keepsFolders ? "" : /^[^/]*\//, "") || file.name;
    upload([...target.files].map((file) => ({ file, path: pathOf(file) })));
    target.value = "";
  });

  // The whole page takes a drop: a near miss would otherwise open the file and lose the page.
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    uploader.classList.add("ready");
  });
  document.addEventListener("dragleave", () => uploader.classList.remove("ready"));
  document.addEventListener("drop", async (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    uploader.classList.remove("ready");
    upload(await dropped([...event.dataTransfer.items].filter(({ kind }) => kind === "file")));
  });
  window.addEventListener("beforeunload", (event) => sending && event.preventDefault());
}
