import zipfile
from io import BytesIO, StringIO

import pytest
from django.core.management import CommandError, call_command

from checklists.services import resolve_checklist
from reviews.errors import Conflict, Invalid, Refused
from reviews.models import Batch, Review, Step
from reviews.runner import inline_runner, steps
from reviews.selectors.folders import layout_of
from reviews.selectors.grid import Standing
from reviews.services import batches, decisions, moves
from tests import factories as make
from tests import farms


def zipped(files):
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_in_a_hundred_farms_the_planted_defects_are_the_flagged_cells(client, reviewer, gather):
    hundred = farms.farms(100)
    batch = gather({"vale.zip": zipped(farms.files_of(hundred))})
    version = resolve_checklist(name_or_path=None, actor=None)
    plan, *_ = batches.start(
        batch=batch, actor=reviewer, choices=batches.Choices(version, shared_plan=True)
    )
    inline_runner.work_off()

    client.force_login(reviewer)
    page = client.get(batch.get_absolute_url())
    grid = page.context["grid"]
    subjects = dict(zip((column.code for column in grid.columns), farms.SUBJECTS, strict=True))
    flagged = {
        (line.name, subjects[code])
        for line in grid.lines
        for code, cell in line.cells.items()
        if cell.standing is not Standing.CLEAN
    }
    assert {farm.defect for farm in hundred} == {*farms.Defect, None}
    assert flagged == farms.planted(hundred)
    assert [line.name for line in grid.lines] == [farm.name for farm in hundred]
    assert plan.rows.count() == 19
    assert len(page.context["confirmable"]) == 400 - len(flagged)
    # Every farm reads the plan, and the work is done once for them and once for the plan itself.
    mapped = Step.objects.filter(phase=Step.Phase.MAP, file__review=plan)
    assert (mapped.count(), len({step.key for step in mapped})) == (101, 2)


TWO = {"A/title.md": b"a", "B/maps/map.md": b"b"}


@pytest.mark.parametrize(
    "files",
    [
        {"plan.md": b"p", **TWO},
        {"all.zip": zipped({"plan.md": b"p", **TWO})},
        {"all.zip": zipped({f"Vale/{name}": b"x" for name in ("plan.md", *TWO)})},
        {"plan.md": b"p", **{f"Farms/{name}": content for name, content in TWO.items()}},
        {"plan.md": b"p", **TWO, ".DS_Store": b"x", "__MACOSX/A/._title.md": b"x"},
        {"plan.md": b"p", "A\\title.md": b"a", "B\\maps\\map.md": b"b"},
    ],
)
def test_folders_are_found_however_they_were_wrapped(gather, files):
    layout = layout_of(gather(files))
    assert [entry.name for entry in layout.loose] == ["plan.md"]
    found = {name: [entry.name for entry in held] for name, held in layout.folders.items()}
    assert found == {"A": ["title.md"], "B": ["maps/map.md"]}


def test_one_farm_with_a_folder_of_its_own_stays_one_farm(gather):
    layout = layout_of(gather({"plan.md": b"p", "A/title.md": b"a", "A/maps/map.md": b"b"}))
    assert list(layout.folders) == ["A"]


def test_separate_projects_get_the_whole_checklist_and_name_what_was_left_out(
    client, gather, reviewer, version
):
    files = {"North.zip": zipped({"plan.md": make.plan()}), "South/plan.md": make.plan("15%")}
    batch = gather(files | {"covering note.md": b"Two projects."})
    north, south = batches.start(batch=batch, actor=reviewer, choices=batches.Choices(version))
    inline_runner.work_off()
    assert [str(north), str(south)] == ["North", "South"]
    assert [make.statuses(each)["BUFFER"] for each in (north, south)] == ["pass", "fail"]
    assert north.rows.count() == 3
    client.force_login(reviewer)
    assert "in no folder: covering note.md" in client.get(batch.get_absolute_url()).text


def test_a_refused_file_reaches_its_farm_and_is_not_called_missing(run_farms, monkeypatch):
    monkeypatch.setattr("documents.reading.limits.MAX_FILE_BYTES", 5_000)
    _, farm = run_farms(farms.Farm(1), changes={"Farm 1/title.md": b"x" * 6_000})
    assert "limit" in farm.files.get(name="title.md").failure
    assert make.statuses(farm)["TENURE"] == "not_checked"


@pytest.mark.parametrize(
    ("files", "choices", "reason"),
    [
        ({"plan.md": b"p"}, {}, "no folders"),
        (TWO, {"shared_plan": True}, "no shared plan"),
        (TWO, {"engine": "claude", "local_only": True}, "local-only"),
        ({f"{n}/a.md": b"a" for n in range(4)}, {}, "the limit is 3"),
    ],
)
def test_a_batch_that_cannot_start_opens_nothing_and_keeps_its_files(
    gather, reviewer, version, monkeypatch, files, choices, reason
):
    monkeypatch.setattr(batches, "MAX_FOLDERS", 3)
    batch = gather(files)
    with pytest.raises(Invalid, match=reason):
        batches.start(batch=batch, actor=reviewer, choices=batches.Choices(version, **choices))
    assert not Review.objects.exists()
    assert batch.files.count() == len(files)


def test_a_checklist_without_farm_requirements_cannot_be_shared(gather, reviewer):
    version = make.version(requirements=make.CHECKLIST["requirements"][:1])
    with pytest.raises(Invalid, match="no farm requirements"):
        batches.start(
            batch=gather({"plan.md": b"p", **TWO}),
            actor=reviewer,
            choices=batches.Choices(version, shared_plan=True),
        )


def test_a_batch_starts_once_and_is_then_neither_added_to_nor_discarded(gather, reviewer, version):
    batch, choices = gather(TWO), batches.Choices(version)
    batches.start(batch=batch, actor=reviewer, choices=choices)
    with pytest.raises(Conflict):
        batches.start(batch=batch, actor=reviewer, choices=choices)
    with pytest.raises(Conflict):
        batches.add_upload(batch=batch, actor=reviewer, name="C/a.md", content=BytesIO(b"c"))
    with pytest.raises(Conflict):
        batches.discard(batch=batch, actor=reviewer)
    assert Review.objects.count() == 2


def test_farms_that_waited_for_the_plan_are_all_woken_by_few_messages(run_farms, monkeypatch):
    run_farms(*farms.farms(12), work=False)
    twins = Step.objects.filter(phase=Step.Phase.READ, file__name="plan.md")
    # The others' own messages came while the first held the plan, and were spent.
    messages = [twins.first()]
    monkeypatch.setattr(steps, "send", lambda sent: messages.extend(s for s in sent if s in twins))
    for step in messages:
        steps.perform_step(step.pk)
    assert [step.status for step in twins.all()] == ["done"] * 13
    assert len(messages) <= 2 * 13


def test_a_farm_does_not_pass_on_a_title_or_boundary_of_the_shared_plan(run_farms):
    lacking = farms.Farm(1, farms.Defect.NO_TITLE), farms.Farm(2, farms.Defect.NO_BOUNDARY)
    shared = {"title.md": farms.title(lacking[0].owner, 9), "all.geojson": farms.boundary(9)}
    _, first, second = run_farms(*lacking, changes=shared)
    assert make.statuses(first) == {"TENURE": "needs_review", "BOUNDARY": "pass"}
    assert make.statuses(second)["BOUNDARY"] == "needs_review"


def test_a_farm_is_approved_only_after_its_shared_plan(run_farms, reviewer, approver):
    _, farm = run_farms(farms.Farm(1))
    for review in (farm, farm.parent):
        decisions.confirm_clean_passes(review=review, actor=reviewer)
        moves.make_move(review=review, actor=reviewer, name="submit")
    with pytest.raises(Conflict, match="shared plan"):
        moves.make_move(review=farm, actor=approver, name="approve")
    for review in (farm.parent, farm):
        moves.make_move(review=review, actor=approver, name="approve")
    assert farm.state == "approved"


def test_a_batch_is_hidden_from_other_reviewers_but_for_their_own_farms(client, run_farms, version):
    other = make.user("other")
    batch, _, second = run_farms(farms.Farm(1), farms.Farm(2), work=False)
    client.force_login(other)
    assert client.get(batch.get_absolute_url()).status_code == 404
    assert "Invented Vale" not in client.get("/batches/").text
    with pytest.raises(Refused):
        batches.start(batch=batch, actor=other, choices=batches.Choices(version))

    Review.objects.filter(pk=second.pk).update(reviewer=other)
    page = client.get(batch.get_absolute_url()).text
    assert "Farm 2" in page
    assert "Farm 1" not in page


@pytest.fixture
def command(transactional_db, version):
    def call(*arguments):
        output = StringIO()
        call_command("batch", *arguments, "--checklist=small", stdout=output)
        return output.getvalue()

    return call


def test_the_command_names_each_flagged_cell_and_clash(command, tmp_path):
    three = [
        farms.Farm(1, farms.Defect.NO_TITLE),
        farms.Farm(2),
        farms.Farm(3, farms.Defect.OVERLAP),
    ]
    said = command(farms.write(tmp_path, farms.files_of(three)), "--shared-plan", "--name=Vale")
    assert "Shared plan: clean\nFarm 1: TENURE fail\nFarm 2: BOUNDARY clash\n" in said
    assert "Farm 3 also claims 7.61 hectares of this land." in said
    assert Batch.objects.get().name == "Vale"


def test_the_command_can_leave_the_runs_to_workers(command, tmp_path):
    (tmp_path / "vale.zip").write_bytes(zipped(TWO))
    assert "Opened 2 review(s)" in command(tmp_path / "vale.zip", "--queue")
    assert Step.objects.filter(status="waiting", run__in_process=False).count() == 2


@pytest.mark.parametrize(
    ("files", "reason"),
    [({"plan.md": b"p", **TWO}, "--shared-plan"), ({"plan.md": b"p"}, "no folders")],
)
def test_a_wrong_call_exits_2_and_leaves_nothing(command, tmp_path, files, reason):
    with pytest.raises(CommandError, match=reason) as raised:
        command(farms.write(tmp_path, files))
    assert raised.value.returncode == 2
    assert not Batch.objects.exists()
