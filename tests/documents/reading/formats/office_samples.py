"""Small invented files in the formats that are met less often."""

import struct
from email.message import EmailMessage

from tests.documents.reading.formats.samples import compound_file, zipped

_STYLES = """
<style name="struck"><text-properties text-line-through-style="solid"/></style>
<style name="lined"><text-properties text-line-through-type="single"/></style>
<style name="raised"><text-properties text-position="super 58%"/></style>
<outline-level-style level="3" num-format="1" display-levels="3"/>
<style name="gone"><table-properties display="false"/></style>
"""


def opendocument(kind, body):
    content = (
        f"<content><automatic-styles>{_STYLES}</automatic-styles><body><{kind}>{body}</{kind}>"
    )
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"{content}</body></content>",
        }
    )


def spreadsheet(cells):
    return opendocument("spreadsheet", f'<table name="Plan"><table-row>{cells}</table-row></table>')


def xml_workbook(cells):
    return (
        '<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">'
        '<Styles><Style ID="whole"><NumberFormat Format="0%"/></Style></Styles>'
        f'<Worksheet Name="Plan"><Table><Row>{cells}</Row></Table></Worksheet></Workbook>'
    )


def links(targets):
    listed = (f'<Relationship Id="{key}" Target="{name}"/>' for key, name in targets.items())
    return f"<Relationships>{''.join(listed)}</Relationships>"


def presentation(*slides, hidden=()):
    names = {str(number): f"slide{number}.xml" for number in range(1, len(slides) + 1)}
    listed = "".join(f'<sldId r:id="{key}" id="25{key}"/>' for key in names)
    parts = {
        "[Content_Types].xml": "<Types/>",
        "ppt/presentation.xml": f'<all xmlns:r="links"><sldIdLst>{listed}</sldIdLst></all>',
        "ppt/_rels/presentation.xml.rels": links(names),
    }
    for number, runs in enumerate(slides, 1):
        shapes = f"<cSld><spTree><sp><txBody><p>{runs}</p></txBody></sp></spTree></cSld>"
        parts[f"ppt/slide{number}.xml"] = f'<sld show="{int(number not in hidden)}">{shapes}</sld>'
    return zipped(parts)


def binary_workbook(label, number):
    def record(kind, data=b""):
        code = bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7])
        return code + bytes([len(data)]) + data

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    entry = record(156, struct.pack("<2I", 0, 1) + wide("a") + wide("Plan"))
    cells = record(6, bytes(8) + wide(label)) + record(5, struct.pack("<2Id", 1, 0, number))
    sheet = record(148, struct.pack("<4I", 0, 0, 0, 1)) + record(145) + record(0, bytes(25))
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "xl/workbook.bin": record(131) + entry + record(144) + record(132),
            "xl/_rels/workbook.bin.rels": links({"a": "worksheets/sheet1.bin"}),
            "xl/worksheets/sheet1.bin": record(129) + sheet + cells + record(146) + record(130),
        }
    )


def email(*files, html=None, headers=None):
    message = EmailMessage()
    for name, value in ({"Subject": "Our plan"} if headers is None else headers).items():
        message[name] = value
    message.set_content("Señor, it is attached.")
    if html:
        message.add_alternative(html, subtype="html")
    for name, content in files:
        kind = {"maintype": "application", "subtype": "pdf"} if isinstance(content, bytes) else {}
        message.add_attachment(content, filename=name, **kind)
    return message.as_bytes()


def outlook_message(*files):
    """A file whose content is None stands for an item that Outlook only links to."""

    def storage(header_bytes, values):
        streams, listed = {}, bytes(header_bytes)
        for key, value in values.items():
            kind, data = (
                (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
            )
            streams[f"__substg1.0_{key:04X}{kind:04X}"] = data
            listed += struct.pack("<2H3I", kind, key, 6, len(data), 0)
        return streams | {"__properties_version1.0": listed}

    message = storage(32, {0x37: "Our plan", 0x1000: "Señor, it is attached."})
    for number, (name, content) in enumerate(files):
        values = {0x3707: name} | ({0x3701: content} if content else {})
        message[f"__attach_version1.0_#{number:08X}"] = storage(8, values)
    return compound_file(message)
